#include "core/navigation/surroundings.h"

#include "core/geometry/predicates.h"

namespace skulk {

void Surroundings::Reset(std::span<const Scene* const> scenes, Point place, double reach,
                         double radius) {
  place_ = place;
  radius_ = radius;
  barriers_.clear();
  is_on_floor_ = scenes[0]->level().bounds().Contains(place);
  if (!is_on_floor_) return;
  const uint32_t triangle = scenes[0]->level().locator().Find(place).triangle;
  const double distance = (reach + radius) * 1.001 + scenes[0]->level().Hair();
  for (const Scene* scene : scenes) {
    is_on_floor_ = scene->IsWalkable(triangle);
    if (!is_on_floor_) return;
    flood_.Restart(triangle);
    Gather(*scene, distance);
  }
  for (const TemporaryBarrier& barrier : scenes[0]->temporary()) {
    if (!barrier.Is(kStopsMovement) || !barrier.MayComeWithin({place, place}, distance)) continue;
    is_on_floor_ &= !barrier.Surrounds(place);
    std::ranges::copy(barrier.sides(), std::back_inserter(barriers_));
  }
}

// A barrier that lies wholly behind others need not be found: a move would meet those first.
void Surroundings::Gather(const Scene& scene, double distance) {
  const Mesh& mesh = scene.level().mesh();
  for (size_t i = 0; i < flood_.size(); ++i) {
    const uint32_t triangle = flood_[i];
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      if (SquaredDistance(mesh.Edge(edge), place_) > distance * distance) continue;
      if (scene.StopsMovement(edge)) {
        barriers_.push_back(mesh.Edge(edge));
      } else {
        flood_.Reach(mesh.Beyond(edge));
      }
    }
  }
}

bool Surroundings::AllowsMoveTo(Point target) const {
  const double margin = 1.001 * radius_;
  const Point low = {std::min(place_.x, target.x) - margin, std::min(place_.y, target.y) - margin};
  const Point high = {std::max(place_.x, target.x) + margin, std::max(place_.y, target.y) + margin};
  return is_on_floor_ && std::ranges::none_of(barriers_, [&](const Segment& barrier) {
           const auto& [a, b] = barrier;
           return std::max(a.x, b.x) >= low.x && std::min(a.x, b.x) <= high.x &&
                  std::max(a.y, b.y) >= low.y && std::min(a.y, b.y) <= high.y &&
                  ComeWithin({place_, target}, barrier, radius_);
         });
}

}  // namespace skulk
