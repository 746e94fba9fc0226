# CPack's settings for two Debian packages: skulk and libskulk-dev.
set(SKULK_MAINTAINER "Skulk's maintainers <maintainers@skulk.invalid>"
    CACHE STRING "Who answers for the Debian packages")

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "${SKULK_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "stealth-AI service for games")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/Stage.cmake")
set(CPACK_COMPONENTS_ALL programs development)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME skulk)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
# Pictures are lettered in it.
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SUGGESTS libskulk-dev)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PROGRAMS_PACKAGE_CONTROL_EXTRA PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION [[
Given a 2D level and the patrols in it, Skulk says exactly what is seen at
each step, and how well anyone could hide there. Asked every frame, it says
where each NPC should move to stay unseen, where a seeker should look, and
what each guard notices.

This package holds the server, its systemd unit, and the command.]])

# Generated code works only with the Protobuf and the gRPC that it was made for.
function(skulk_same_series output package version)
  string(REGEX MATCH "^([0-9]+)\\.([0-9]+)" series "${version}")
  math(EXPR next "${CMAKE_MATCH_2} + 1")
  set(${output} "${package} (>= ${series}), ${package} (<< ${CMAKE_MATCH_1}.${next})" PARENT_SCOPE)
endfunction()
skulk_same_series(grpc libgrpc++-dev "${gRPC_VERSION}")
skulk_same_series(protobuf libprotobuf-dev "${Protobuf_VERSION}")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libskulk-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
# gRPC's CMake config fails without the compiler's plug-ins.
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "${grpc}, ${protobuf}, protobuf-compiler-grpc")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SUGGESTS "cmake, skulk")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION [[
The C++ client, with which a game asks a Skulk server for its NPCs' moves
without ever blocking a frame.

This package holds the static libraries, their headers and CMake config, and
the protos of the API.]])

include(CPack)
