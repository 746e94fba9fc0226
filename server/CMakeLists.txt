add_compile_definitions(SKULK_VERSION="${PROJECT_VERSION}")

skulk_library(store
  SOURCES store/contents.cc store/file_lock.cc store/jobs.cc store/packing.cc store/schema.cc
          store/sql.cc store/sqlite.cc
  PUBLIC skulk_base absl::time
  PRIVATE absl::cleanup SQLite::SQLite3 PkgConfig::zstd)

# Only skulkd has it, for libpq and what that loads would slow the start of every command.
skulk_library(postgres
  SOURCES store/copy.cc store/postgres.cc store/postgres_connection.cc
  PUBLIC skulk_store
  PRIVATE absl::cleanup PostgreSQL::PostgreSQL)

skulk_library(telemetry
  SOURCES telemetry/log.cc telemetry/metrics.cc
  PUBLIC skulk_store prometheus-cpp::core
  PRIVATE skulk_engine_version gRPC::gpr nlohmann_json::nlohmann_json protobuf::libprotobuf
          spdlog::spdlog)

skulk_library(access
  SOURCES access/gate.cc access/lane.cc access/secrets.cc access/stall_watch.cc access/tls.cc
          access/tokens.cc access/watched_files.cc read_file.cc
  PUBLIC skulk_telemetry gRPC::grpc++
  PRIVATE skulk_formats OpenSSL::SSL)

skulk_library(convert
  SOURCES convert/analysis.cc convert/level.cc convert/match.cc convert/perception.cc
          convert/questions.cc convert/scenario.cc convert/shapes.cc
          convert/episodes.cc convert/import.cc convert/seekers.cc
  PUBLIC skulk_episodes skulk_import skulk_proto skulk_questions
  PRIVATE skulk_engine_version)

skulk_library(levels
  SOURCES levels/cache.cc levels/level_library.cc
  PUBLIC skulk_convert skulk_telemetry)

skulk_library(models
  SOURCES convert/training.cc models/model_library.cc models/onnx_reader.cc models/onnx_tensor.cc
          models/onnx_writer.cc models/stored_model.cc
  PUBLIC skulk_labelling skulk_levels
  PRIVATE skulk_engine_version onnx_proto)

skulk_library(jobs
  SOURCES jobs/analysis_job.cc jobs/cores.cc jobs/crowd_artifacts.cc jobs/launcher.cc
          jobs/lease_keeper.cc jobs/map_artifacts.cc jobs/priority.cc jobs/subject.cc
          jobs/training_job.cc jobs/worker_pool.cc jobs/workshop.cc
  PUBLIC skulk_models
  PRIVATE TBB::tbb)

skulk_library(matches
  SOURCES matches/match.cc matches/mismatch.cc matches/rerun.cc matches/search_token.cc
          matches/tally.cc matches/tick_queue.cc matches/token.cc matches/warming.cc
  PUBLIC skulk_jobs
  PRIVATE ZLIB::ZLIB)

add_subdirectory(json)
add_subdirectory(report)
add_subdirectory(report/page)

skulk_library(server
  SOURCES api/admin_service.cc api/analysis_results.cc api/analysis_service.cc api/calls.cc
          api/import_service.cc api/job_calls.cc api/level_service.cc api/match_service.cc
          api/perception_service.cc api/replay_service.cc api/report_service.cc api/rpc_recorder.cc
          api/seeking_service.cc api/tick_streams.cc api/visibility_service.cc
          flags.cc inspection.cc server.cc upkeep.cc
  PUBLIC skulk_access skulk_convert CLI11::CLI11
  PRIVATE skulk_engine_version skulk_matches skulk_page skulk_report absl::cleanup TBB::tbb)

add_subdirectory(http)

add_executable(skulkd daemon/config_file.cc daemon/main.cc daemon/settings.cc daemon/tools.cc)
target_link_libraries(skulkd PRIVATE
  skulk_http skulk_postgres skulk_server gRPC::grpc++_reflection prometheus-cpp::pull
  tomlplusplus::tomlplusplus)
