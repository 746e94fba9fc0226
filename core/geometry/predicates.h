// Exact predicates on doubles. Each tries plain arithmetic first, and works exactly only when
// rounding leaves the sign in doubt. "Left" is the side that +y is on when facing +x.
#pragma once

#include <cmath>

#include "core/geometry/shapes.h"

namespace skulk {

// A cross product of two rounded differences is off by less than this share of its two terms.
inline constexpr double kCrossError = 4e-16;
// Below this, products may have lost bits to underflow.
inline constexpr double kUnderflow = 1e-280;

int ExactTurn(const Segment& a, const Segment& b);

// +1 if b points to the left of a, -1 if to the right, 0 if they are parallel.
inline int Turn(const Segment& a, const Segment& b) {
  const Point u = a.Direction();
  const Point v = b.Direction();
  const double cross = Cross(u, v);
  const double doubt = kCrossError * (std::abs(u.x * v.y) + std::abs(u.y * v.x)) + kUnderflow;
  if (std::abs(cross) > doubt) return cross > 0 ? 1 : -1;
  return ExactTurn(a, b);
}

// +1 if `point` is left of the line, -1 if right of it, 0 if on it.
inline int Side(const Segment& line, Point point) { return Turn(line, {line.from, point}); }

// Orders directions by their angle from +x, in [0, 360).
inline bool AngleIsLess(const Segment& a, const Segment& b) {
  const auto past_half_turn = [](const Segment& s) {
    return s.to.y < s.from.y || (s.to.y == s.from.y && s.to.x < s.from.x);
  };
  if (past_half_turn(a) != past_half_turn(b)) return past_half_turn(b);
  return Turn(a, b) > 0;
}

// Whether `point` lies on the segment and is neither of its ends.
inline bool IsBetween(const Segment& segment, Point point) {
  const auto& [low, high] = std::minmax(segment.from, segment.to);
  return low < point && point < high && Side(segment, point) == 0;
}

// Whether they meet in a single point that is an end of neither.
inline bool CrossProperly(const Segment& a, const Segment& b) {
  return Side(a, b.from) * Side(a, b.to) < 0 && Side(b, a.from) * Side(b, a.to) < 0;
}

// Whether they share any point. Either may have no length.
inline bool Touch(const Segment& a, const Segment& b) {
  const int from_side = Side(a, b.from);
  const int to_side = Side(a, b.to);
  if (from_side * to_side > 0 || Side(b, a.from) * Side(b, a.to) > 0) return false;
  if (from_side != 0 || to_side != 0) return true;
  return std::max(a.from, a.to) >= std::min(b.from, b.to) &&
         std::max(b.from, b.to) >= std::min(a.from, a.to);
}

// Whether the segments come within `radius` of each other: exact for 0, otherwise in doubles.
bool ComeWithin(const Segment& a, const Segment& b, double radius);

// Whether the two points are at most `range` apart. The range may be infinite.
bool IsWithinRange(Point a, Point b, double range);

// Where `line` meets the line through `origin` along `direction`, which must not be parallel to it,
// as the nearest doubles. Slow.
Point RoundedIntersection(Segment line, Point origin, Segment direction);

}  // namespace skulk
