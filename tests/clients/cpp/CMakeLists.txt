add_executable(cpp_client_driver driver.cc)
target_link_libraries(cpp_client_driver PRIVATE Skulk::client nlohmann_json::nlohmann_json)

add_executable(cpp_game_loop "${PROJECT_SOURCE_DIR}/clients/cpp/example/game_loop.cc")
target_link_libraries(cpp_game_loop PRIVATE Skulk::client)
set_target_properties(cpp_game_loop PROPERTIES CXX_STANDARD 17)
