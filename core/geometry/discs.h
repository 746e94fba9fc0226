// Areas and boundaries that involve true circles. All in doubles.
#pragma once

#include <optional>
#include <span>

#include "core/geometry/shapes.h"

namespace skulk {

struct Disc {
  Point centre;
  double radius = kInfinity;

  bool Holds(Point point) const { return SquaredLength(point - centre) <= radius * radius; }
  Point RimTowards(Point point) const {
    return centre + (point - centre) * (radius / Distance(centre, point));
  }
  Point Clamp(Point point) const { return Holds(point) ? point : RimTowards(point); }

  // The part of the segment in the disc, if any. An end that the disc holds is kept as it is.
  std::optional<Segment> Clip(const Segment& segment) const;

  // The signed area that the disc shares with the triangle of its centre and `segment`.
  double SweptArea(const Segment& segment) const;
};

// The signed angle from `a` to `b`, in radians.
inline double AngleBetween(Point a, Point b) { return std::atan2(Cross(a, b), Dot(a, b)); }

// The area of a convex ring, turning left, that at least one of the discs covers.
double AreaCovered(std::span<const Point> convex, std::span<const Disc> discs);

}  // namespace skulk
