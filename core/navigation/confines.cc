#include "core/navigation/confines.h"

#include "core/geometry/predicates.h"

namespace skulk {

bool Fence::Holds(Point point) const {
  int winding = 0;
  for (const Segment& edge : edges) {
    if (std::min(edge.from.y, edge.to.y) > point.y || std::max(edge.from.y, edge.to.y) < point.y) {
      continue;
    }
    if (Touch(edge, {point, point})) return true;
    const int rise =
        static_cast<int>(edge.to.y > point.y) - static_cast<int>(edge.from.y > point.y);
    if (rise == Side(edge, point)) winding += rise;
  }
  return winding != 0;
}

Fence FenceAround(const Polygon& polygon) {
  Fence fence;
  const auto add = [&](Ring ring, bool is_hole) {
    if ((SignedArea(ring) > 0) != is_hole) std::ranges::reverse(ring);
    for (size_t i = 0; i < ring.size(); ++i) {
      const Segment edge = {ring[i], ring[(i + 1) % ring.size()]};
      if (SquaredLength(edge.Direction()) > 0) fence.edges.push_back(edge);
    }
  };
  add(polygon.outline, false);
  for (const Ring& hole : polygon.holes) add(hole, true);
  return fence;
}

bool Confines::Allows(const Segment& move) const {
  if (!leash.Holds(move.to)) return false;
  Box box;
  box.Add(move.from);
  box.Add(move.to);
  const auto is_met = [&](const Fence& fence) {
    return std::ranges::any_of(fence.edges, [&](const Segment& edge) {
      return box.Meets(edge, 1.001 * fence.clearance) && ComeWithin(move, edge, fence.clearance);
    });
  };
  const auto is_jostled = [&](const Disc& other) {
    const double nearest = SquaredDistance(move, other.centre);
    return nearest < other.radius * other.radius &&
           nearest < SquaredLength(move.from - other.centre);
  };
  return std::ranges::none_of(fences, is_met) && std::ranges::none_of(others, is_jostled);
}

bool Confines::IsCrowded(Point place) const {
  return std::ranges::any_of(others, [&](const Disc& other) {
    return SquaredLength(place - other.centre) < other.radius * other.radius;
  });
}

}  // namespace skulk
