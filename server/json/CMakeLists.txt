skulk_library(json
  SOURCES reader.cc scalars.cc writer.cc
  PUBLIC skulk_base protobuf::libprotobuf)
target_include_directories(skulk_json SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
