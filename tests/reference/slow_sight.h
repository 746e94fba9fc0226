// Sight straight from its definition, by scanning every triangle and edge.
#pragma once

#include "core/sight/view.h"

namespace skulk::reference {

// Whether the line to `target`, which is not the eye, is free once turned by a hair to one side or
// the other.
bool SlowSees(const Scene& scene, Stance stance, const Observer& observer, Point target);

// Hiddenness from SlowSees, and from the distance to every edge of each view.
class SlowExposure {
 public:
  SlowExposure(const SightMap& map, const Scene& scene, Stance stance,
               std::span<const Observer> observers);

  bool Hides(Point point, double radius) const;

 private:
  const Scene& scene_;
  Stance stance_;
  std::span<const Observer> observers_;
  std::vector<std::vector<BoundaryPiece>> boundaries_;
};

// The winding number of a ring about a point that is not on it.
int Winding(std::span<const Point> ring, Point point);
bool Covers(const Polygon& polygon, Point point);
bool Covers(std::span<const Polygon> polygons, Point point);

}  // namespace skulk::reference
