skulk_library(json
  SOURCES reader.cc scalars.cc shape.cc wire_writer.cc writer.cc
  PUBLIC skulk_base protobuf::libprotobuf
  PRIVATE absl::time)
target_include_directories(skulk_json SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})

add_executable(write_openapi
  openapi/comments.cc openapi/main.cc openapi/paths.cc openapi/schemas.cc)
target_include_directories(write_openapi PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(write_openapi PRIVATE
  absl::strings absl::status nlohmann_json::nlohmann_json protobuf::libprotobuf)
set_target_properties(write_openapi PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The generated classes have lost their comments, so this reads the protos again.
file(GLOB api CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/proto/skulk/v1/*.proto")
add_custom_command(
  OUTPUT "${PROJECT_BINARY_DIR}/openapi.json"
  COMMAND protobuf::protoc -I "${PROJECT_SOURCE_DIR}/proto" --include_imports --include_source_info
          --descriptor_set_out=api.binpb ${api}
  COMMAND write_openapi api.binpb "${PROJECT_BINARY_DIR}/openapi.json"
  DEPENDS write_openapi ${api}
  VERBATIM)
add_custom_target(skulk_openapi ALL DEPENDS "${PROJECT_BINARY_DIR}/openapi.json")
