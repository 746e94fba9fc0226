set(generated "")
foreach(name v1/common v1/level v1/scenario v1/visibility v1/questions v1/analysis v1/findings
             v1/report v1/agent v1/seeker v1/match v1/perception v1/seeking v1/import v1/admin
             v1/replay storage/v1/cached_analysis storage/v1/match_token)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/skulk/${name}")
  set(outputs "${stem}.pb.cc" "${stem}.pb.h" "${stem}.grpc.pb.cc" "${stem}.grpc.pb.h")
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I "${CMAKE_CURRENT_SOURCE_DIR}" --cpp_out=. --grpc_out=.
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> "skulk/${name}.proto"
    DEPENDS "skulk/${name}.proto"
    VERBATIM)
  list(APPEND generated ${outputs})
endforeach()

add_library(skulk_proto STATIC ${generated})
target_include_directories(skulk_proto SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(skulk_proto PUBLIC protobuf::libprotobuf gRPC::grpc++)
