// Plain shapes in a level's plane, and arithmetic on them in doubles. For exact answers see
// predicates.h.
#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace skulk {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Point {
  double x = 0;
  double y = 0;

  friend auto operator<=>(const Point&, const Point&) = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Point& point) {
    return Hash::combine(std::move(hash), point.x, point.y);
  }
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
inline Point operator/(Point a, double divisor) { return {a.x / divisor, a.y / divisor}; }
inline double Dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double Cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double SquaredLength(Point a) { return Dot(a, a); }
inline double Length(Point a) { return std::sqrt(SquaredLength(a)); }
inline double Distance(Point a, Point b) { return Length(b - a); }

// "(x, y)", with the digits needed to read back the same doubles.
std::string ToString(Point point);

// Angles are in degrees from +x towards +y. Multiples of 45 give exact axes and diagonals.
Point DirectionOf(double degrees);
double DegreesOf(Point direction);

struct Segment {
  Point from;
  Point to;

  Point Direction() const { return to - from; }
  Segment Reversed() const { return {to, from}; }
  friend auto operator<=>(const Segment&, const Segment&) = default;
};

// Of length 1. The segment must have some length.
inline Point LeftNormal(const Segment& segment) {
  const Point along = segment.Direction();
  return Point{-along.y, along.x} / Length(along);
}

// `to` itself if it is within `distance`, and otherwise the point that far on the way to it.
inline Point StepTowards(Point from, Point to, double distance) {
  const double whole = Distance(from, to);
  return whole <= distance * (1 + 1e-10) ? to : from + (to - from) * (distance / whole);
}

// Turning from +x towards +y. `turn` is the direction of the angle.
inline Point Rotated(Point vector, Point turn) {
  return {vector.x * turn.x - vector.y * turn.y, vector.x * turn.y + vector.y * turn.x};
}

inline Point NearestPoint(const Segment& segment, Point point) {
  const Point along = segment.Direction();
  const double projected = Dot(point - segment.from, along);
  if (projected <= 0) return segment.from;
  if (projected >= SquaredLength(along)) return segment.to;
  return segment.from + along * (projected / SquaredLength(along));
}

inline double SquaredDistance(const Segment& segment, Point point) {
  return SquaredLength(point - NearestPoint(segment, point));
}

struct Box {
  Point min = {kInfinity, kInfinity};
  Point max = {-kInfinity, -kInfinity};

  void Add(Point point) {
    min = {std::min(min.x, point.x), std::min(min.y, point.y)};
    max = {std::max(max.x, point.x), std::max(max.y, point.y)};
  }
  bool IsEmpty() const { return min.x > max.x; }
  double Width() const { return max.x - min.x; }
  double Height() const { return max.y - min.y; }
  double Diagonal() const { return Distance(min, max); }
  // The largest absolute coordinate, which sets how coarsely doubles round in the box.
  double Magnitude() const { return std::max({-min.x, -min.y, max.x, max.y}); }
  bool Contains(Point point) const {
    return min.x <= point.x && point.x <= max.x && min.y <= point.y && point.y <= max.y;
  }
  // Whether it meets the box around the segment, widened by `margin`.
  bool Meets(const Segment& segment, double margin = 0) const {
    const auto [left, right] = std::minmax(segment.from.x, segment.to.x);
    const auto [bottom, top] = std::minmax(segment.from.y, segment.to.y);
    return left - margin <= max.x && right + margin >= min.x && bottom - margin <= max.y &&
           top + margin >= min.y;
  }
  Point Clamp(Point point) const {
    return {std::clamp(point.x, min.x, max.x), std::clamp(point.y, min.y, max.y)};
  }
};

using Polyline = std::vector<Point>;
// Closed: the last point joins the first.
using Ring = std::vector<Point>;

struct Polygon {
  Ring outline;
  std::vector<Ring> holes;
};

Ring CornersOf(const Box& box);
// Positive when the ring turns from +x towards +y.
double SignedArea(std::span<const Point> ring);
double Area(const Polygon& polygon);
double Length(std::span<const Point> polyline);
int64_t VertexCount(const Polygon& polygon);

// Keeps the part of a ring where `excess`, a linear function, is not positive.
template <typename Excess>
Ring ClipRing(const Ring& ring, Excess excess) {
  Ring kept;
  for (size_t i = 0; i < ring.size(); ++i) {
    const Point from = ring[i];
    const Point to = ring[(i + 1) % ring.size()];
    const double at_from = excess(from);
    const double at_to = excess(to);
    if (at_from <= 0) kept.push_back(from);
    if ((at_from <= 0) != (at_to <= 0)) {
      kept.push_back(from + (to - from) * (at_from / (at_from - at_to)));
    }
  }
  return kept;
}

}  // namespace skulk
