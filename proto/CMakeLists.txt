# SPDX-License-Identifier: Apache-2.0

# A static library of the messages and stubs in the named files under skulk/FOLDER.
function(skulk_protos target folder)
  add_library(${target} STATIC)
  foreach(name IN LISTS ARGN)
    set(proto "skulk/${folder}/${name}.proto")
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/skulk/${folder}/${name}")
    set(sources "${stem}.pb.cc" "${stem}.grpc.pb.cc")
    set(headers "${stem}.pb.h" "${stem}.grpc.pb.h")
    add_custom_command(
      OUTPUT ${sources} ${headers}
      COMMAND protobuf::protoc -I "${CMAKE_CURRENT_SOURCE_DIR}" --cpp_out=. --grpc_out=.
              --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> "${proto}"
      DEPENDS "${proto}"
      VERBATIM)
    # protoc gives the same names to the tables of every file.
    set_source_files_properties("${stem}.pb.cc" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(${target} PRIVATE ${sources}
      PUBLIC FILE_SET HEADERS BASE_DIRS "${CMAKE_CURRENT_BINARY_DIR}" FILES ${headers})
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>")
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf gRPC::grpc++)
endfunction()

skulk_protos(skulk_api v1
  common level scenario visibility questions analysis findings report agent seeker match perception
  seeking import admin replay)
add_library(Skulk::api ALIAS skulk_api)
# An engine's plug-in is a shared library.
set_target_properties(skulk_api PROPERTIES EXPORT_NAME api POSITION_INDEPENDENT_CODE ON)
target_compile_options(skulk_api PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

# With what only the server reads.
if(PROJECT_NAME STREQUAL "Skulk")
  skulk_protos(skulk_proto storage/v1 cached_analysis match_token)
  target_link_libraries(skulk_proto PUBLIC skulk_api)
endif()
