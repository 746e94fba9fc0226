#include "core/import/import_job.h"

#include "core/base/limits.h"
#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/limits.h"

namespace skulk {
namespace {

Polyline LineOf(ImportedShape&& shape) {
  if (const auto* point = std::get_if<Point>(&shape)) return {*point};
  if (auto* line = std::get_if<Polyline>(&shape)) return std::move(*line);
  return Closed(std::move(std::get<Polygon>(shape).outline));
}

// A closed line encloses an area too.
std::optional<Polygon> AreaOf(ImportedShape&& shape) {
  if (auto* polygon = std::get_if<Polygon>(&shape)) return std::move(*polygon);
  Polyline line = LineOf(std::move(shape));
  if (line.size() < 4 || line.front() != line.back()) return std::nullopt;
  return Polygon{std::move(line)};
}

BarrierKind KindOf(Role role) {
  if (role == Role::kMovementOnly) return BarrierKind::kMovementOnly;
  if (role == Role::kSightOnly) return BarrierKind::kSightOnly;
  return role == Role::kLowCover ? BarrierKind::kLowCover : BarrierKind::kWall;
}

void Scale(LevelDefinition& level, double scale) {
  const auto of_line = [&](Polyline& line) {
    for (Point& point : line) point = point * scale;
  };
  const auto of_polygon = [&](Polygon& polygon) {
    of_line(polygon.outline);
    std::ranges::for_each(polygon.holes, of_line);
  };
  std::ranges::for_each(level.floors, of_polygon);
  for (Barrier& barrier : level.barriers) {
    if (auto* polygon = std::get_if<Polygon>(&barrier.shape)) of_polygon(*polygon);
    if (auto* line = std::get_if<Polyline>(&barrier.shape)) of_line(*line);
  }
  for (auto& [name, route] : level.routes) of_line(route);
  for (auto& [name, point] : level.points) point = point * scale;
  for (auto& [name, region] : level.regions) std::ranges::for_each(region, of_polygon);
  level.frame.scale = scale;
  level.frame.units.clear();
}

}  // namespace

absl::Status ImportJob::Add(Role role, ImportedShape shape, const Details& details) {
  if (role == Role::kNone || role == Role::kIgnored) return absl::OkStatus();
  if (auto* polygon = std::get_if<Polygon>(&shape)) {
    std::erase_if(polygon->holes, [](const Ring& hole) { return hole.size() < 3; });
    vertices_ += VertexCount(*polygon);
    if (polygon->outline.size() < 3) shape = Polyline(polygon->outline);
  } else if (const auto* line = std::get_if<Polyline>(&shape)) {
    vertices_ += std::ssize(*line);
  }
  SKULK_RETURN_IF_ERROR(CheckVertexCount(vertices_));
  if (taken_.size() > 4 * kMaxNamedFeatures) {
    return TooLarge("it has more than the limit of {} routes, points, regions or doors",
                    kMaxNamedFeatures);
  }

  if (role == Role::kFloor || role == Role::kRegion) {
    std::optional<Polygon> area = AreaOf(std::move(shape));
    if (area)
      (role == Role::kFloor ? level_.floors : level_.regions[NameFor(role, details)])
          .push_back(*std::move(area));
  } else if (role == Role::kPoint) {
    const Box box = BoxOf(PointsOf(shape));
    if (!box.IsEmpty()) level_.points[NameFor(role, details)] = (box.min + box.max) / 2;
  } else if (auto* polygon = std::get_if<Polygon>(&shape);
             polygon != nullptr && role != Role::kRoute) {
    level_.barriers.push_back({std::move(*polygon), KindOf(role)});
  } else {
    Polyline line = LineOf(std::move(shape));
    if (line.size() < 2) return absl::OkStatus();
    if (role == Role::kRoute) {
      level_.routes[NameFor(role, details)] = std::move(line);
    } else {
      level_.barriers.push_back({std::move(line), KindOf(role)});
    }
  }
  if (role == Role::kDoor) {
    level_.barriers.back().switch_key = NameFor(role, details);
    level_.barriers.back().starts_off = details.is_open;
  }
  return absl::OkStatus();
}

std::string ImportJob::NameFor(Role role, const Details& details) {
  const std::string wanted = Legible(Trim(details.name), 60);
  auto& [count, last] = names_[{role, wanted}];
  if (details.joins && count > 0) return last;
  std::string_view singular = OptionFor(role);
  singular.remove_suffix(1);
  do {
    ++count;
    last = wanted.empty() ? fmt::format("{}{}", singular, count) : wanted;
    if (!wanted.empty() && count > 1) last += fmt::format("_{}", count);
  } while (!taken_.emplace(role, last).second);
  return last;
}

void ImportJob::OfferPick(std::string_view value, std::string_view description) {
  if (std::ssize(picks_) < kMaxNamedFeatures)
    picks_.emplace_back(Legible(value, 200), Legible(description, 200));
}

void ImportJob::Remark(std::string text) {
  constexpr size_t kMostRemarks = 100;
  text = Legible(text, 1000);
  if (remarks_.size() < kMostRemarks && std::ranges::count(remarks_, text) == 0)
    remarks_.push_back(std::move(text));
}

absl::Status ImportJob::Expand(int64_t bytes) {
  SKULK_RETURN_IF_ERROR(context_.CheckCancelled());
  if (bytes < 0 || bytes > kMaxExpandedBytes - expanded_) {
    return TooLarge("it expands to more than the limit of {} MiB", kMaxExpandedBytes >> 20);
  }
  expanded_ += bytes;
  return absl::OkStatus();
}

absl::StatusOr<LevelDefinition> ImportJob::Finish() {
  const auto is_wall = [](const Barrier& each) {
    return each.kind == BarrierKind::kWall && each.switch_key.empty();
  };
  const auto was_chosen = [](const Part& part) {
    return part.is_chosen && part.role != Role::kIgnored && part.role <= Role::kFloor;
  };
  const bool has_shape =
      !level_.floors.empty() || std::ranges::any_of(level_.barriers, is_wall) ||
      (!level_.barriers.empty() && std::ranges::any_of(catalogue_.parts(), was_chosen));
  if (!has_shape && !may_lack_walls_) {
    const bool has_chosen = std::ranges::any_of(catalogue_.parts(), was_chosen);
    return FailedPrecondition("walls: {}; choose from {}",
                              has_chosen ? "what was chosen has no shapes that could be walls"
                                         : "nothing in the file is plainly a wall",
                              catalogue_.Choices());
  }
  if (level_.floors.empty()) level_.floors = std::move(usual_floors_);
  if (const double scale = options_.scale.value_or(1); scale != 1) Scale(level_, scale);
  return std::move(level_);
}

}  // namespace skulk
