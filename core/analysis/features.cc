#include "core/analysis/features.h"

#include "core/base/status.h"

namespace skulk {

absl::StatusOr<std::optional<Point>> FindStandingPoint(const std::string& field,
                                                       const GivenPoint& given,
                                                       const Scene& scene) {
  Point point;
  if (const auto* name = std::get_if<std::string>(&given)) {
    const auto found = FindNamed("point", scene.level().definition().points, *name);
    SKULK_RETURN_IF_ERROR(Within(field + "_name: ", found.status()));
    point = *found;
  } else if (const auto* outright = std::get_if<Point>(&given)) {
    SKULK_RETURN_IF_ERROR(CheckPoint(field, *outright));
    point = *outright;
  } else {
    return std::nullopt;
  }
  if (scene.IsClear(point)) return point;
  return InvalidArgument("{}: nobody can stand at {}; give a point on open floor", field,
                         ToString(point));
}

absl::StatusOr<std::shared_ptr<const Level>> CompileRegion(const std::string& field,
                                                           const GivenRegion& given,
                                                           const Level& level,
                                                           const Budgets& budgets,
                                                           const Context& context) {
  LevelDefinition region;
  if (const auto* name = std::get_if<std::string>(&given)) {
    auto found = FindNamed("region", level.definition().regions, *name);
    SKULK_RETURN_IF_ERROR(Within(field + "_name: ", found.status()));
    region.floors = *std::move(found);
  } else if (const auto* polygons = std::get_if<std::vector<Polygon>>(&given)) {
    if (polygons->empty()) return InvalidArgument("{}: give at least one polygon", field);
    region.floors = *polygons;
  } else {
    return nullptr;
  }
  auto compiled = Level::Compile(std::move(region), budgets, context);
  SKULK_RETURN_IF_ERROR(Within(field + ": read as a floor, ", compiled.status()));
  return *std::move(compiled);
}

}  // namespace skulk
