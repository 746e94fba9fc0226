#include "core/level/temporary_barrier.h"

#include "core/base/limits.h"
#include "core/base/status.h"
#include "core/geometry/convex_hull.h"
#include "core/geometry/predicates.h"

namespace skulk {

absl::StatusOr<TemporaryBarrier> TemporaryBarrier::Of(std::span<const Point> corners,
                                                      BarrierKind kind) {
  if (std::ssize(corners) > kMaxTemporaryCorners) {
    return TooLarge("corners: got {}; the limit is {}", corners.size(), kMaxTemporaryCorners);
  }
  SKULK_RETURN_IF_ERROR(CheckPoints("corners", corners));
  TemporaryBarrier barrier;
  barrier.kind_ = KindBit(kind);
  for (const Point corner : corners) barrier.bounds_.Add(corner);
  if (barrier.bounds_.min == barrier.bounds_.max) {
    return InvalidArgument("corners: give at least two different points");
  }
  const Ring hull = ConvexHull(corners);
  for (size_t i = 0; i < hull.size(); ++i) {
    barrier.sides_.push_back({hull[i], hull[(i + 1) % hull.size()]});
  }
  // A game's transforms, in single precision, dent a straight side by less than this.
  const double dent = 1e-4 * barrier.bounds_.Diagonal() + 1e-6 * barrier.bounds_.Magnitude();
  for (size_t i = 0; i < corners.size(); ++i) {
    const auto is_near = [&](const Segment& side) {
      return SquaredDistance(side, corners[i]) <= dent * dent;
    };
    if (std::ranges::none_of(barrier.sides_, is_near)) {
      return InvalidArgument("corners[{}]: {} dents the shape; split it into convex pieces", i,
                             ToString(corners[i]));
    }
  }
  return barrier;
}

bool TemporaryBarrier::HoldsOrTouches(Point point) const {
  return bounds_.Contains(point) &&
         std::ranges::all_of(sides_, [&](const Segment& side) { return Side(side, point) >= 0; });
}

bool TemporaryBarrier::Surrounds(Point point) const {
  return bounds_.Contains(point) &&
         std::ranges::all_of(sides_, [&](const Segment& side) { return Side(side, point) > 0; });
}

}  // namespace skulk
