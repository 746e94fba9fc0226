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
  for (const Scene* scene : scenes) {
    is_on_floor_ = scene->IsWalkable(triangle);
    if (!is_on_floor_) return;
    triangles_ = {triangle};
    many_triangles_.clear();
    Gather(*scene, (reach + radius) * 1.001);
  }
}

// A barrier that lies wholly behind others need not be found: a move would meet those first.
void Surroundings::Gather(const Scene& scene, double distance) {
  const Mesh& mesh = scene.level().mesh();
  for (size_t i = 0; i < triangles_.size(); ++i) {
    const uint32_t triangle = triangles_[i];
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      if (SquaredDistance(mesh.Edge(edge), place_) > distance * distance) continue;
      if (scene.StopsMovement(edge)) {
        barriers_.push_back(mesh.Edge(edge));
      } else if (IsNew(mesh.Beyond(edge))) {
        triangles_.push_back(mesh.Beyond(edge));
      }
    }
  }
}

bool Surroundings::IsNew(uint32_t triangle) {
  constexpr size_t kFew = 32;
  if (triangles_.size() < kFew) return std::ranges::count(triangles_, triangle) == 0;
  if (many_triangles_.empty()) many_triangles_.insert(triangles_.begin(), triangles_.end());
  return many_triangles_.insert(triangle).second;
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
