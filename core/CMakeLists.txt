# One target for each folder, so that the linker enforces the direction of their dependencies.
skulk_library(base
  SOURCES base/numbers.cc base/sha256.cc base/status.cc
  PUBLIC absl::status absl::statusor absl::strings absl::function_ref fmt::fmt
  PRIVATE OpenSSL::Crypto)

skulk_library(geometry
  SOURCES geometry/arrangement.cc geometry/discs.cc geometry/locator.cc geometry/mesh.cc
          geometry/noding.cc geometry/predicates.cc geometry/rings.cc geometry/shapes.cc
          geometry/triangulation.cc
  PUBLIC skulk_base absl::inlined_vector
  PRIVATE CGAL::CGAL absl::flat_hash_set)

skulk_library(level
  SOURCES level/definition.cc level/layout.cc level/level.cc level/level_id.cc level/scene.cc
  PUBLIC skulk_geometry)

skulk_library(sight
  SOURCES sight/coverage.cc sight/exposure.cc sight/observer.cc sight/sight_map.cc
          sight/timeline.cc sight/view.cc sight/viewer.cc
  PUBLIC skulk_level
  PRIVATE absl::flat_hash_set)
# Packing its pairs of integers into vectors makes the expansion's inner loop slower.
set_source_files_properties(sight/viewer.cc PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

skulk_library(grid
  SOURCES grid/board.cc grid/canvas.cc grid/cell_set.cc grid/grid.cc grid/moves.cc grid/sweep.cc
          grid/sweep_kernel.cc
  PUBLIC skulk_sight hwy::hwy
  PRIVATE TBB::tbb)

skulk_library(navigation
  SOURCES navigation/roadmap.cc navigation/straight_walk.cc navigation/surroundings.cc
  PUBLIC skulk_level absl::flat_hash_set)

skulk_library(hiding
  SOURCES hiding/appraiser.cc hiding/mover.cc hiding/outlook.cc hiding/prospects.cc
          hiding/table_game.cc hiding/value_table.cc
  PUBLIC skulk_navigation skulk_sight
  PRIVATE TBB::tbb)
# At -O2, GCC leaves loops of unknown length scalar.
set_source_files_properties(hiding/table_game.cc PROPERTIES COMPILE_OPTIONS -O3)

skulk_library(analysis
  SOURCES analysis/analysis.cc analysis/best_path.cc analysis/plan.cc analysis/simulation.cc
          analysis/starts.cc analysis/survival.cc
  PUBLIC skulk_grid skulk_hiding
  PRIVATE TBB::tbb)

skulk_library(formats
  SOURCES formats/csv.cc formats/level_file.cc formats/level_json.cc formats/moving_ai.cc
          formats/route_file.cc formats/strict_json.cc formats/text.cc formats/tile_outlines.cc
          formats/wkt.cc
  PUBLIC skulk_level
  PRIVATE absl::cleanup nlohmann_json::nlohmann_json)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.cc *.h)
set(version_script "${PROJECT_SOURCE_DIR}/cmake/WriteEngineVersion.cmake")
add_custom_command(
  OUTPUT engine_version.cc
  COMMAND "${CMAKE_COMMAND}" -DCORE=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=engine_version.cc
          -P "${version_script}"
  DEPENDS ${core_sources} "${version_script}"
  VERBATIM)
skulk_library(engine_version SOURCES "${CMAKE_CURRENT_BINARY_DIR}/engine_version.cc")
