#include "server/report/page/level_data.h"

#include <map>

#include "core/geometry/arrangement.h"
#include "server/report/page/drawing.h"

namespace skulk::page {
namespace {

constexpr int64_t kMostFloorPoints = 150'000;
constexpr int64_t kMostBarrierPoints = 50'000;
constexpr int64_t kMostRegionPoints = 20'000;

const char* KeyOfKind(BarrierKind kind) {
  switch (kind) {
    case BarrierKind::kMovementOnly:
      return "movementOnly";
    case BarrierKind::kSightOnly:
      return "sightOnly";
    case BarrierKind::kLowCover:
      return "lowCover";
    case BarrierKind::kWall:
      break;
  }
  return "wall";
}

Drawing DrawFloor(const Level& level, const Lattice& lattice) {
  const auto is_floor = [&](uint32_t triangle) {
    return !(level.layout().PileOn(triangle).fixed & kWall);
  };
  Drawing floor(lattice);
  for (const Polygon& polygon : PolygonsOf(level.mesh(), is_floor)) floor.AddPolygon(0, polygon);
  return floor;
}

// Barriers of one kind and switch are one group, which is described in `groups`.
Drawing DrawBarriers(const Level& level, const Lattice& lattice, Json& groups) {
  Drawing drawing(lattice);
  std::map<std::pair<BarrierKind, std::string>, int> numbers;
  for (const Barrier& barrier : level.definition().barriers) {
    const auto [entry, is_new] =
        numbers.try_emplace({barrier.kind, barrier.switch_key}, numbers.size());
    if (is_new) groups.push_back({{"kind", KeyOfKind(barrier.kind)}, {"key", barrier.switch_key}});
    if (const auto* line = std::get_if<Polyline>(&barrier.shape)) {
      drawing.AddLine(entry->second, *line);
      continue;
    }
    // A fixed wall with any area is already missing from the floor.
    const auto& polygon = std::get<Polygon>(barrier.shape);
    const bool is_fixed_wall = barrier.kind == BarrierKind::kWall && barrier.switch_key.empty();
    if (!is_fixed_wall || SignedArea(polygon.outline) == 0) {
      drawing.AddPolygon(entry->second, polygon);
    }
  }
  return drawing;
}

// Each is one group, whose name is added to `names`.
Drawing DrawRegions(const Level& level, const Lattice& lattice, Json& names) {
  Drawing drawing(lattice);
  for (const auto& [name, polygons] : level.definition().regions) {
    for (const Polygon& polygon : polygons) drawing.AddPolygon(names.size(), polygon);
    names.push_back(name);
  }
  return drawing;
}

}  // namespace

Json EmbedLevel(const Level& level, const Lattice& lattice, Document& document) {
  const auto embed = [&](Drawing drawing, int64_t most_points, const std::string& what) {
    if (drawing.Simplify(most_points)) {
      document.AddNote("The level's " + what + " drawn without the smallest details.");
    }
    return drawing.Embed(document);
  };
  const LevelDefinition& definition = level.definition();
  Json data = {
      {"bounds", {{"min", ToJson(level.bounds().min)}, {"max", ToJson(level.bounds().max)}}},
      {"origin", ToJson(lattice.origin())},
      {"spacing", lattice.spacing()},
      {"yDown", definition.frame.y_down},
      {"units", definition.frame.units},
      {"barrierGroups", Json::array()},
      {"regionNames", Json::array()},
      {"points", Json::array()}};
  data["floor"] = embed(DrawFloor(level, lattice), kMostFloorPoints, "floor is");
  data["barriers"] = embed(DrawBarriers(level, lattice, data["barrierGroups"]), kMostBarrierPoints,
                           "barriers are");
  data["regions"] =
      embed(DrawRegions(level, lattice, data["regionNames"]), kMostRegionPoints, "regions are");
  for (const auto& [name, point] : definition.points) {
    data["points"].push_back({{"name", name}, {"place", ToJson(point)}});
  }
  return data;
}

}  // namespace skulk::page
