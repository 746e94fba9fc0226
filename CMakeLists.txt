cmake_minimum_required(VERSION 3.25)
project(Skulk VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

# Generated code goes without sanitizers, so that every preset shares its objects.
add_subdirectory(proto)
include(cmake/Sanitizers.cmake)

add_subdirectory(core)
add_subdirectory(clients/web)
add_subdirectory(server)
add_subdirectory(clients/cli)
add_subdirectory(clients/cpp)
add_subdirectory(packaging)

option(SKULK_BUILD_TESTS "Build the tests and benchmarks" ON)
if(SKULK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
