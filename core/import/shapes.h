// The shapes that readers hand over.
#pragma once

#include <variant>

#include "core/geometry/shapes.h"

namespace skulk {

using ImportedShape = std::variant<Polygon, Polyline, Point>;

// Of a polygon, those of its outline.
inline std::span<const Point> PointsOf(const ImportedShape& shape) {
  if (const auto* point = std::get_if<Point>(&shape)) return {point, 1};
  if (const auto* line = std::get_if<Polyline>(&shape)) return *line;
  return std::get<Polygon>(shape).outline;
}

inline Box BoxOf(std::span<const Point> points) {
  Box box;
  for (const Point point : points) box.Add(point);
  return box;
}

// With its first point again at its end.
inline Polyline Closed(Ring ring) {
  if (!ring.empty() && ring.front() != ring.back()) ring.push_back(ring.front());
  return ring;
}

}  // namespace skulk
