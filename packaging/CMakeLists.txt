# What `cmake --install` and CPack take, beside what clients/cpp installs for itself.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)

# Builds all of it, and no test.
add_custom_target(installable)
add_dependencies(installable skulk skulkd skulk_client)

install(TARGETS skulk skulkd)
install(FILES ../README.md ../LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/skulk")
install(DIRECTORY ../docs ../examples DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/skulk")

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  file(GLOB generator CONFIGURE_DEPENDS manuals/*)
  string(TIMESTAMP today "%Y-%m-%d" UTC)
  add_custom_command(
    OUTPUT share/man/man1/skulk.1
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/manuals/generate.py"
            --version "${PROJECT_VERSION}" --date "${today}" --output share
            $<TARGET_FILE:skulk> $<TARGET_FILE:skulkd>
    DEPENDS skulk skulkd ${generator}
    COMMENT "Writing the manual pages and completions"
    VERBATIM)
  add_custom_target(manuals ALL DEPENDS share/man/man1/skulk.1)
  add_dependencies(installable manuals)
  install(DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/share/" TYPE DATA)
else()
  install(CODE [[message(WARNING "Without Python 3 there are no manual pages or completions")]])
endif()

include(debian/Packages.cmake)
