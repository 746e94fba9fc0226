set(generated "")
foreach(name common level scenario visibility analysis)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/skulk/v1/${name}")
  set(outputs "${stem}.pb.cc" "${stem}.pb.h" "${stem}.grpc.pb.cc" "${stem}.grpc.pb.h")
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I "${CMAKE_CURRENT_SOURCE_DIR}" --cpp_out=. --grpc_out=.
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> "skulk/v1/${name}.proto"
    DEPENDS "skulk/v1/${name}.proto"
    VERBATIM)
  list(APPEND generated ${outputs})
endforeach()

add_library(skulk_proto STATIC ${generated})
target_include_directories(skulk_proto SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(skulk_proto PUBLIC protobuf::libprotobuf gRPC::grpc++)
