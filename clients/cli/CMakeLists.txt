add_executable(skulk
  analyze_command.cc arguments.cc client.cc crowds.cc files.cc job_commands.cc level_commands.cc
  main.cc match_commands.cc output.cc progress.cc results.cc run.cc visibility_commands.cc)
target_link_libraries(skulk PRIVATE skulk_formats skulk_server absl::time nlohmann_json::nlohmann_json)
