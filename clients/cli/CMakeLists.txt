add_executable(skulk
  analyze_command.cc arguments.cc channel.cc client.cc crowds.cc diff_command.cc difference.cc
  files.cc findings.cc flags.cc import_commands.cc import_flags.cc job_batch.cc job_commands.cc
  level_commands.cc level_source.cc level_text.cc main.cc match_commands.cc model_commands.cc
  models.cc output.cc patrols.cc perceive_command.cc progress.cc results.cc run.cc seek_command.cc
  recording_file.cc replay_command.cc spec.cc users_terms.cc visibility_commands.cc warm_commands.cc
  pipeline/advice.cc pipeline/baseline.cc pipeline/budget.cc pipeline/check_command.cc
  pipeline/check_result.cc pipeline/grids.cc pipeline/investigator.cc pipeline/level_facts.cc
  pipeline/measures.cc pipeline/project.cc pipeline/report_folder.cc pipeline/result_cache.cc
  pipeline/shortfall.cc pipeline/summary_html.cc pipeline/summary_json.cc pipeline/summary_junit.cc
  pipeline/summary_text.cc pipeline/values.cc pipeline/verdict.cc)
target_link_libraries(skulk PRIVATE
  skulk_formats skulk_json skulk_page skulk_report skulk_server skulk_store pugixml::pugixml)
