#include "core/navigation/walker.h"

#include "core/geometry/offsets.h"
#include "core/geometry/predicates.h"

namespace skulk {

bool Walker::IsWalkable(uint32_t triangle) const {
  return std::ranges::all_of(scenes_,
                             [&](const Scene* scene) { return scene->IsWalkable(triangle); });
}

bool Walker::StopsMovement(uint32_t edge) const {
  return std::ranges::any_of(scenes_,
                             [&](const Scene* scene) { return scene->StopsMovement(edge); });
}

bool Walker::Allows(const Segment& move, double radius) {
  if (!level().bounds().Contains(move.from)) return false;
  flood_.Restart(level().locator().Find(move.from).triangle);
  if (!IsWalkable(flood_[0])) return false;
  const Mesh& mesh = level().mesh();
  const bool is_still = move.from == move.to && radius > 0;
  const auto is_met = [&](const Segment& edge) {
    return is_still ? SquaredDistance(edge, move.from) <= radius * radius
                    : ComeWithin(move, edge, radius);
  };
  for (size_t i = 0; i < flood_.size(); ++i) {
    for (uint32_t edge = 3 * flood_[i]; edge < 3 * flood_[i] + 3; ++edge) {
      if (!is_met(mesh.Edge(edge))) continue;
      if (StopsMovement(edge)) return false;
      flood_.Reach(mesh.Beyond(edge));
    }
  }
  return std::ranges::none_of(temporary(), [&](const TemporaryBarrier& barrier) {
    return barrier.Is(kStopsMovement) && barrier.MayComeWithin(move, radius) &&
           (barrier.Surrounds(move.from) || std::ranges::any_of(barrier.sides(), is_met));
  });
}

std::optional<Point> Walker::NearestFit(Point place, double radius, double distance) {
  // Their crossings are tried in pairs.
  constexpr size_t kMostBarriers = 24;
  const double clearance = radius + level().Hair();
  std::vector<Segment> barriers;
  for (const Scene* scene : scenes_) {
    std::ranges::copy(scene->MovementBarriersNear(place, distance + clearance),
                      std::back_inserter(barriers));
  }
  std::ranges::stable_sort(barriers, {},
                           [&](const Segment& barrier) { return SquaredDistance(barrier, place); });
  barriers.resize(std::min(barriers.size(), kMostBarriers));

  std::vector<Point> candidates = NearestPointsOfOffsets(barriers, clearance, place);
  std::ranges::stable_sort(candidates, {}, [&](Point p) { return SquaredLength(p - place); });
  const bool is_on_floor = Fits(place, 0);
  for (const Point candidate : candidates) {
    if (Distance(place, candidate) > distance) break;
    if (Fits(candidate, radius) && (!is_on_floor || Allows({place, candidate}, 0))) {
      return candidate;
    }
  }
  return std::nullopt;
}

}  // namespace skulk
