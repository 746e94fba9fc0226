#include "core/geometry/rings.h"

#include "core/geometry/predicates.h"

namespace skulk {

Polyline SimplifyPolyline(std::span<const Point> points, RedundancyObserver on_removal) {
  Polyline kept;
  kept.reserve(points.size());
  for (const Point point : points) {
    if (!kept.empty() && kept.back() == point) {
      on_removal(Redundancy::kRepeated, point);
    } else if (kept.size() >= 2 && IsBetween({kept[kept.size() - 2], point}, kept.back())) {
      on_removal(Redundancy::kCollinear, kept.back());
      kept.back() = point;
    } else {
      kept.push_back(point);
    }
  }
  return kept;
}

Ring SimplifyRing(std::span<const Point> points, RedundancyObserver on_removal) {
  Ring ring = SimplifyPolyline(points, on_removal);
  if (ring.size() > 1 && ring.back() == ring.front()) ring.pop_back();
  if (ring.size() > 2 && IsBetween({ring[ring.size() - 2], ring.front()}, ring.back())) {
    on_removal(Redundancy::kCollinear, ring.back());
    ring.pop_back();
  }
  if (ring.size() > 2 && IsBetween({ring.back(), ring[1]}, ring.front())) {
    on_removal(Redundancy::kCollinear, ring.front());
    ring.erase(ring.begin());
  }
  return ring;
}

Ring SimplifyRing(std::span<const Point> points) {
  return SimplifyRing(points, [](Redundancy, Point) {});
}

}  // namespace skulk
