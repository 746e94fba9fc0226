#include "core/geometry/shapes.h"

#include <fmt/core.h>

#include <numbers>

namespace skulk {

std::string ToString(Point point) { return fmt::format("({}, {})", point.x, point.y); }

Point DirectionOf(double degrees) {
  int quarters = 0;
  const double rest = std::remquo(degrees, 90.0, &quarters);
  const double radians = rest * (std::numbers::pi / 180);
  Point direction = {std::cos(radians), std::sin(radians)};
  if (std::abs(rest) == 45) direction.y = std::copysign(direction.x, rest);
  for (int turn = 0; turn < (quarters & 3); ++turn) direction = {-direction.y, direction.x};
  return direction;
}

double DegreesOf(Point direction) {
  return std::atan2(direction.y, direction.x) / std::numbers::pi * 180;
}

Ring CornersOf(const Box& box) {
  return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

double SignedArea(std::span<const Point> ring) {
  double twice = 0;
  for (size_t i = 2; i < ring.size(); ++i) twice += Cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  return twice / 2;
}

double Area(const Polygon& polygon) {
  double area = std::abs(SignedArea(polygon.outline));
  for (const Ring& hole : polygon.holes) area -= std::abs(SignedArea(hole));
  return area;
}

double Length(std::span<const Point> polyline) {
  double length = 0;
  for (size_t i = 1; i < polyline.size(); ++i) length += Distance(polyline[i - 1], polyline[i]);
  return length;
}

int64_t VertexCount(const Polygon& polygon) {
  int64_t count = std::ssize(polygon.outline);
  for (const Ring& hole : polygon.holes) count += std::ssize(hole);
  return count;
}

}  // namespace skulk
