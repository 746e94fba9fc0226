#pragma once

#include <absl/status/statusor.h>

#include <span>

#include "core/level/layout.h"

namespace skulk {

// A convex barrier that one request adds to a level: a moved crate, smoke. It is in no
// triangulation and no table, and is tested after them.
class TemporaryBarrier {
 public:
  // The corners may come in any order. Two, or several in a row, make a barrier of zero width. An
  // error's message begins with "corners".
  static absl::StatusOr<TemporaryBarrier> Of(std::span<const Point> corners, BarrierKind kind);

  bool Is(Kinds kinds) const { return (kind_ & kinds) != 0; }
  bool HasArea() const { return sides_.size() > 2; }
  // In order, each with the barrier on its left.
  std::span<const Segment> sides() const { return sides_; }

  // Both are exact.
  bool HoldsOrTouches(Point point) const;
  bool Surrounds(Point point) const;
  // A quick test by boxes, which is never wrongly false.
  bool MayComeWithin(const Segment& segment, double distance) const {
    return bounds_.Meets(segment, 1.001 * distance);
  }

 private:
  Kinds kind_ = 0;
  Box bounds_;
  std::vector<Segment> sides_;
};

}  // namespace skulk
