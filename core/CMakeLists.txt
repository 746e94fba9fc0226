# One target for each folder, so that the linker enforces the direction of their dependencies.
skulk_library(base
  SOURCES base/numbers.cc base/sha256.cc base/status.cc
  PUBLIC absl::status absl::statusor absl::strings absl::function_ref fmt::fmt
  PRIVATE OpenSSL::Crypto)

skulk_library(geometry
  SOURCES geometry/arrangement.cc geometry/convex_hull.cc geometry/discs.cc geometry/locator.cc
          geometry/mesh.cc geometry/noding.cc geometry/offsets.cc geometry/predicates.cc
          geometry/rings.cc geometry/shapes.cc geometry/triangulation.cc
  PUBLIC skulk_base absl::flat_hash_set absl::inlined_vector
  PRIVATE CGAL::CGAL)

skulk_library(level
  SOURCES level/definition.cc level/gaps.cc level/layout.cc level/level.cc level/level_id.cc
          level/scene.cc level/temporary_barrier.cc
  PUBLIC skulk_geometry)

skulk_library(sight
  SOURCES sight/coverage.cc sight/exposure.cc sight/exposure_cache.cc sight/glimpses.cc
          sight/itinerary.cc sight/observer.cc sight/sight_map.cc sight/timeline.cc sight/view.cc
          sight/viewer.cc
  PUBLIC skulk_level absl::node_hash_map)
# Packing its pairs of integers into vectors makes the expansion's inner loop slower.
set_source_files_properties(sight/viewer.cc PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

skulk_library(perception
  SOURCES perception/awareness.cc perception/cues.cc perception/examples.cc
          perception/network.cc perception/network_bytes.cc perception/passes.cc
          perception/products.cc perception/training.cc
  PUBLIC skulk_sight Eigen3::Eigen
  PRIVATE hwy::hwy)
set_source_files_properties(perception/passes.cc perception/training.cc
  PROPERTIES COMPILE_OPTIONS -O3)

skulk_library(grid
  SOURCES grid/board.cc grid/canvas.cc grid/cell_set.cc grid/distance_field.cc grid/grid.cc
          grid/moves.cc grid/step_graph.cc grid/sweep.cc grid/sweep_kernel.cc
  PUBLIC skulk_sight hwy::hwy
  PRIVATE TBB::tbb)

# Highway includes each of these once for every instruction set.
set_source_files_properties(grid/sweep_kernel.cc perception/products.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

skulk_library(crowds
  SOURCES crowds/bottlenecks.cc crowds/capacity.cc crowds/crowd.cc crowds/spaced_crowd.cc
  PUBLIC skulk_grid)

skulk_library(navigation
  SOURCES navigation/bends.cc navigation/confines.cc navigation/corridor.cc
          navigation/following.cc navigation/path_finder.cc navigation/prediction.cc
          navigation/roadmap.cc navigation/straight_walk.cc navigation/surroundings.cc
          navigation/walker.cc
  PUBLIC skulk_level absl::flat_hash_map)

skulk_library(labelling
  SOURCES labelling/simulated_play.cc
  PUBLIC skulk_navigation skulk_perception)

skulk_library(hiding
  SOURCES hiding/appraiser.cc hiding/centering.cc hiding/cover.cc hiding/forecast.cc
          hiding/links.cc hiding/lookahead.cc hiding/lookout.cc hiding/mover.cc hiding/spots.cc
          hiding/table_game.cc hiding/table_shelf.cc hiding/value_table.cc hiding/vicinity.cc
  PUBLIC skulk_navigation skulk_sight
  PRIVATE TBB::tbb)
# At -O2, GCC leaves loops of unknown length scalar.
set_source_files_properties(hiding/appraiser.cc hiding/forecast.cc hiding/lookout.cc
  hiding/table_game.cc hiding/value_table.cc PROPERTIES COMPILE_OPTIONS -O3)

skulk_library(seeking
  SOURCES seeking/belief.cc seeking/decision.cc seeking/exploring.cc seeking/gaze.cc seeking/look.cc
          seeking/parcel_cutter.cc seeking/parcels.cc seeking/pursuit.cc seeking/search.cc
          seeking/search_map.cc seeking/seeker.cc seeking/sketch.cc seeking/spacing.cc
          seeking/squad.cc seeking/sweep_plan.cc seeking/terrain.cc seeking/travel.cc
  PUBLIC skulk_grid skulk_navigation skulk_perception)
set_source_files_properties(seeking/belief.cc seeking/sketch.cc seeking/travel.cc
  PROPERTIES COMPILE_OPTIONS -O3)
# In a batch, GCC takes it for a header, and warns of its unnamed namespace.
set_source_files_properties(seeking/parcel_cutter.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

skulk_library(analysis
  SOURCES analysis/analysis.cc analysis/best_path.cc analysis/crowd_study.cc analysis/features.cc
          analysis/plan.cc analysis/playbook.cc analysis/simulation.cc analysis/starts.cc
          analysis/survival.cc
  PUBLIC skulk_crowds skulk_hiding
  PRIVATE TBB::tbb)

skulk_library(questions
  SOURCES questions/ambushes.cc questions/comparison.cc questions/findings.cc
          questions/hidden_paths.cc questions/hiding_spots.cc questions/inquiry.cc
          questions/least_speed.cc questions/least_walk.cc questions/never_seen.cc
          questions/patches.cc questions/path_search.cc questions/recheck.cc
          questions/uncertainty.cc
  PUBLIC skulk_analysis)

skulk_library(match
  SOURCES match/director.cc match/errands.cc match/escape.cc match/footing.cc match/hunt.cc
          match/known_patrol.cc match/lighting.cc match/noticing.cc match/play.cc match/situation.cc
  PUBLIC skulk_analysis skulk_seeking)

skulk_library(episodes
  SOURCES episodes/chase.cc episodes/episode_spec.cc episodes/episodes.cc episodes/scores.cc
  PUBLIC skulk_match
  PRIVATE TBB::tbb)

skulk_library(formats
  SOURCES formats/csv.cc formats/csv_table.cc formats/example_file.cc
          formats/json_cursor.cc formats/level_file.cc formats/level_json.cc
          formats/moving_ai.cc formats/route_file.cc formats/strict_json.cc formats/text.cc
          formats/tile_outlines.cc formats/wkt.cc
  PUBLIC skulk_level nlohmann_json::nlohmann_json
  PRIVATE absl::cleanup)

skulk_library(import
  SOURCES import/bundle.cc import/catalogue.cc import/formats.cc import/import.cc
          import/import_job.cc import/inflate.cc import/option_names.cc import/options.cc
          import/unsupported.cc import/uri.cc import/xml.cc
  PUBLIC skulk_formats absl::flat_hash_map
  PRIVATE absl::cleanup pugixml::pugixml ZLIB::ZLIB)
add_subdirectory(import/grids)
add_subdirectory(import/mesh)
add_subdirectory(import/tiles)
add_subdirectory(import/plans)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.cc *.h)
set(version_script "${PROJECT_SOURCE_DIR}/cmake/WriteEngineVersion.cmake")
add_custom_command(
  OUTPUT engine_version.cc
  COMMAND "${CMAKE_COMMAND}" -DCORE=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=engine_version.cc
          -P "${version_script}"
  DEPENDS ${core_sources} "${version_script}"
  VERBATIM)
skulk_library(engine_version SOURCES "${CMAKE_CURRENT_BINARY_DIR}/engine_version.cc")
set_target_properties(skulk_engine_version PROPERTIES UNITY_BUILD OFF)
