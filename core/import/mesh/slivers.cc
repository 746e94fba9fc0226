#include "core/import/mesh/slivers.h"

#include "core/level/scene.h"

namespace skulk::meshes {
namespace {

// Slivers cost only warnings, which is no reason to compile a large level twice.
constexpr int64_t kMostVertices = 100'000;

// With only what always blocks movement.
LevelDefinition TrialLevel(std::span<const Polygon> floors, std::span<const Outlined> barriers,
                           const Placing& placing) {
  LevelDefinition level;
  level.floors.reserve(floors.size());
  for (const Polygon& floor : floors) {
    level.floors.push_back(std::get<Polygon>(placing.InPlane(floor)));
  }
  for (const Outlined& each : barriers) {
    if (each.stock->role == Role::kDoor || each.stock->role == Role::kSightOnly) continue;
    ImportedShape shape = placing.InPlane(each.shape);
    if (auto* polygon = std::get_if<Polygon>(&shape)) {
      level.barriers.push_back({std::move(*polygon), BarrierKind::kMovementOnly});
    } else if (auto* line = std::get_if<Polyline>(&shape)) {
      level.barriers.push_back({std::move(*line), BarrierKind::kMovementOnly});
    }
  }
  return level;
}

}  // namespace

std::vector<Polygon> PlugsForSlivers(std::span<const Polygon> floors,
                                     std::span<const Outlined> barriers, const Placing& placing,
                                     const Areas& areas, const Context& context) {
  LevelDefinition trial = TrialLevel(floors, barriers, placing);
  if (VertexCount(trial) > kMostVertices) return {};
  // If it does not compile, whoever compiles the finished level is told why.
  const auto level = Level::Compile(std::move(trial), {}, context);
  if (!level.ok()) return {};
  const FloorParts parts = Scene(**level).FindParts();
  if (parts.areas.size() < 2) return {};

  const double to_grid = Length3(placing.to_grid().x);
  const double least_side = placing.gauge().knee / to_grid;
  const uint32_t largest = parts.Largest();
  const Segments sides = BoundaryOf((*level)->mesh(), [&](uint32_t triangle) {
    const uint32_t part = parts.of_triangle[triangle];
    return part != kNone && part != largest && parts.areas[part] < least_side * least_side;
  });
  Segments exact;
  Segments rounded;
  for (const Segment& side : sides) {
    exact.push_back({side.from * to_grid, side.to * to_grid});
    const Segment on_grid = {Rounded(exact.back().from), Rounded(exact.back().to)};
    if (on_grid.from != on_grid.to) rounded.push_back(on_grid);
  }
  const Region rims = areas.Around(exact, kSlack, kSlack);
  return areas.PolygonsOf(areas.Tidied(areas.Union(rims, areas.Filled(std::move(rounded)))));
}

}  // namespace skulk::meshes
