# SPDX-License-Identifier: Apache-2.0
# A part of Skulk's build, and also a project of its own that needs only Protobuf and gRPC.
cmake_minimum_required(VERSION 3.25)
project(SkulkClient VERSION 0.1.0 LANGUAGES C CXX)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(SkulkDependencies.cmake)
if(NOT TARGET skulk_api)
  add_subdirectory(../../proto proto)
endif()

add_library(skulk_client STATIC
  src/failures.cc src/inbox.cc src/level.cc src/line.cc src/match.cc src/outbox.cc
  src/tick_stream.cc src/ticker.cc src/warmer.cc src/waypoints.cc)
add_library(Skulk::client ALIAS skulk_client)
target_sources(skulk_client PUBLIC
  FILE_SET HEADERS BASE_DIRS include FILES include/skulk/client/match.h)
target_compile_features(skulk_client PUBLIC cxx_std_17)
target_link_libraries(skulk_client PUBLIC skulk_api PRIVATE Threads::Threads)
set_target_properties(skulk_client PROPERTIES
  CXX_STANDARD 17 EXPORT_NAME client POSITION_INDEPENDENT_CODE ON)

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Skulk")
write_basic_package_version_file(SkulkConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS skulk_api skulk_client EXPORT SkulkTargets
        ARCHIVE COMPONENT development
        FILE_SET HEADERS COMPONENT development)
install(EXPORT SkulkTargets NAMESPACE Skulk:: DESTINATION "${config_folder}" COMPONENT development)
install(FILES SkulkConfig.cmake SkulkDependencies.cmake
              "${CMAKE_CURRENT_BINARY_DIR}/SkulkConfigVersion.cmake"
        DESTINATION "${config_folder}" COMPONENT development)
install(DIRECTORY ../../proto/skulk/v1
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/skulk" COMPONENT development)
install(DIRECTORY example/
        DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/libskulk-dev/examples" COMPONENT development)
install(FILES LICENSE
        DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/libskulk-dev" COMPONENT development)
