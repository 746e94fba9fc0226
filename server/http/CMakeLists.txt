# Only skulkd has it.
skulk_library(http
  SOURCES call.cc connection.cc gateway.cc http_wire.cc messages.cc origins.cc site.cc transport.cc
          web_socket.cc
  PRIVATE skulk_json skulk_server Boost::headers OpenSSL::SSL nlohmann_json::nlohmann_json)

# The assembler takes these into site.cc.
set(embedded openapi.json playground/index.html playground/playground.js playground/playground.css
             playground/icon.svg)
list(TRANSFORM embedded PREPEND "${PROJECT_BINARY_DIR}/")
set_source_files_properties(site.cc PROPERTIES
  COMPILE_OPTIONS "-Wa,-I${PROJECT_BINARY_DIR}" OBJECT_DEPENDS "${embedded}")
add_dependencies(skulk_http skulk_openapi skulk_playground)
