#include "tests/reference/slow_walk.h"

#include <set>

#include "core/geometry/predicates.h"

namespace skulk::reference {

bool SlowWalker::Allows(Point from, Point to) const {
  return scene_.IsClear(from) && std::ranges::none_of(barriers_, [&](const Segment& barrier) {
           return ComeWithin({from, to}, barrier, radius_);
         });
}

bool SlowWalker::Allows(const Polyline& path) const {
  for (size_t i = 1; i < path.size(); ++i) {
    if (!Allows(path[i - 1], path[i])) return false;
  }
  return true;
}

double SlowWalker::Distance(Point from, Point to) const {
  std::set<Point> pending = {to};
  for (const Segment& barrier : barriers_) {
    for (int degrees = 0; degrees < 360; degrees += 45) {
      const double clearance = 1.09 * radius_ + 10 * scene_.level().Hair();
      const Point place = barrier.from + DirectionOf(degrees + 22.5) * clearance;
      if (Allows(place, place)) pending.insert(place);
    }
  }
  std::vector<std::pair<double, Point>> open = {{0, from}};
  for (const Point place : pending) open.emplace_back(kInfinity, place);
  for (;;) {
    const auto nearest = std::ranges::min_element(open);
    const auto [distance, place] = *nearest;
    if (distance == kInfinity || place == to) return distance;
    open.erase(nearest);
    for (auto& [best, other] : open) {
      const double through = distance + skulk::Distance(place, other);
      if (through < best && Allows(place, other)) best = through;
    }
  }
}

}  // namespace skulk::reference
