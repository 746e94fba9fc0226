find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

skulk_library(reference
  SOURCES reference/cgal_visibility.cc reference/explicit_flow.cc reference/explicit_graph.cc
          reference/random_experiments.cc reference/random_levels.cc reference/slow_network.cc
          reference/slow_paths.cc reference/slow_sight.cc reference/slow_walk.cc
  PUBLIC skulk_analysis skulk_perception
  PRIVATE CGAL::CGAL)
# CGAL's arrangements cast their faces down to a class that adds nothing, which UBSan would report.
set_source_files_properties(reference/cgal_visibility.cc PROPERTIES
  COMPILE_OPTIONS "-fno-sanitize=vptr;-Wno-maybe-uninitialized;-Wno-unknown-warning-option")

add_executable(core_test
  core/analysis/analysis_test.cc core/base/status_test.cc core/crowds/crowds_test.cc
  core/formats/example_file_test.cc core/formats/level_file_test.cc core/formats/route_file_test.cc
  core/geometry/predicates_test.cc core/hiding/forecast_test.cc core/hiding/mover_test.cc
  core/level/gaps_test.cc core/level/level_test.cc
  core/match/behaviour_test.cc core/match/properties_test.cc core/navigation/navigation_test.cc
  core/perception/network_test.cc core/perception/perception_test.cc
  core/perception/training_test.cc
  core/episodes/episodes_test.cc core/match/seekers_test.cc
  core/seeking/belief_test.cc core/seeking/terrain_test.cc
  core/questions/paths_test.cc core/questions/places_test.cc core/questions/runs_test.cc
  core/sight/glimpses_test.cc core/sight/temporary_test.cc core/sight/timeline_test.cc
  core/sight/view_test.cc core/match/manners_test.cc core/sight/exposure_test.cc)
target_link_libraries(core_test PRIVATE
  skulk_episodes skulk_formats skulk_labelling skulk_questions skulk_reference GTest::gmock_main
  TBB::tbb gmpxx gmp)
gtest_discover_tests(core_test DISCOVERY_MODE PRE_TEST)

file(GLOB import_tests CONFIGURE_DEPENDS core/import/*.cc)
add_executable(import_test ${import_tests})
target_link_libraries(import_test PRIVATE skulk_import pugixml::pugixml GTest::gmock_main)
gtest_discover_tests(import_test DISCOVERY_MODE PRE_TEST)

add_subdirectory(clients/cpp)
add_subdirectory(fuzz)

add_executable(server_test
  server/access_test.cc server/cache_test.cc server/cores_test.cc server/launcher_test.cc
  server/schema_test.cc server/store_test.cc server/tick_queue_test.cc server/worker_pool_test.cc)
target_link_libraries(server_test PRIVATE
  skulk_access skulk_formats skulk_matches skulk_postgres skulk_reference GTest::gmock_main)
gtest_discover_tests(server_test DISCOVERY_MODE PRE_TEST)

# It finds messages by name, so the linker must keep those that no code mentions.
add_executable(json_test server/json_test.cc server/random_messages.cc)
target_compile_definitions(json_test PRIVATE SKULK_PROTO_FOLDER="${PROJECT_SOURCE_DIR}/proto")
target_link_libraries(json_test PRIVATE
  skulk_json "$<LINK_LIBRARY:WHOLE_ARCHIVE,skulk_api>" nlohmann_json::nlohmann_json
  GTest::gmock_main)
gtest_discover_tests(json_test DISCOVERY_MODE PRE_TEST)

# Optimising these would take longer than running them.
foreach(tests core_test cpp_client_driver import_test json_test server_test)
  target_compile_options(${tests} PRIVATE $<$<CONFIG:Release>:-Og>)
endforeach()

add_executable(visibility_bench EXCLUDE_FROM_ALL bench/visibility_bench.cc)
target_link_libraries(visibility_bench PRIVATE skulk_formats skulk_reference)
add_executable(sweep_bench EXCLUDE_FROM_ALL bench/sweep_bench.cc)
target_link_libraries(sweep_bench PRIVATE skulk_analysis skulk_formats)
add_executable(trial_bench EXCLUDE_FROM_ALL bench/trial_bench.cc)
target_link_libraries(trial_bench PRIVATE skulk_formats skulk_match)
add_executable(tick_bench EXCLUDE_FROM_ALL bench/tick_bench.cc)
target_link_libraries(tick_bench PRIVATE skulk_convert skulk_formats)
add_executable(socket_bench EXCLUDE_FROM_ALL bench/socket_bench.cc)
target_link_libraries(socket_bench PRIVATE skulk_convert skulk_formats skulk_json)
add_executable(perception_bench EXCLUDE_FROM_ALL bench/perception_bench.cc)
target_link_libraries(perception_bench PRIVATE skulk_convert skulk_formats)
add_executable(seeking_bench EXCLUDE_FROM_ALL bench/seeking_bench.cc)
target_link_libraries(seeking_bench PRIVATE skulk_convert skulk_formats)
add_executable(echo_server EXCLUDE_FROM_ALL bench/echo_server.cc)
target_link_libraries(echo_server PRIVATE skulk_proto)
add_executable(capacity_bench EXCLUDE_FROM_ALL bench/capacity_bench.cc)
target_link_libraries(capacity_bench PRIVATE skulk_formats skulk_reference)
