#include "core/navigation/following.h"

namespace skulk {
namespace {

using MoveTest = absl::FunctionRef<bool(const Segment&)>;

Polyline Joined(Point first, std::span<const Point> rest) {
  Polyline path = {first};
  for (const Point point : rest) {
    if (point != path.back()) path.push_back(point);
  }
  return path;
}

// Stopping at every bend would lose part of a step at each, and running on past one can spare the
// next.
Polyline PastTheBend(std::span<const Point> path, double reach, MoveTest allows) {
  const auto steps_for = [&](const Polyline& rest) {
    return Length(rest) / reach + 0.5 * static_cast<double>(rest.size());
  };
  const Point from = path[0];
  Polyline best = Joined(path[1], path.subspan(2));
  const Point onwards = (path[1] - from) / Distance(from, path[1]);
  const double spare = reach - Distance(from, path[1]);
  for (const Point end : {PointAlong(path, reach), path[1] + onwards * spare,
                          path[1] + onwards * (spare / 2), path[1] + onwards * (spare / 4)}) {
    if (!allows({from, end})) continue;
    for (size_t next = std::min<size_t>(path.size() - 1, 4); next >= 2; --next) {
      Polyline rest = Joined(end, path.subspan(next));
      if (steps_for(rest) < steps_for(best) && allows({end, path[next]})) best = std::move(rest);
    }
  }
  return best;
}

}  // namespace

Point PointAlong(std::span<const Point> path, double distance) {
  for (size_t i = 1; i < path.size(); ++i) {
    const double leg = Distance(path[i - 1], path[i]);
    if (distance < leg) return StepTowards(path[i - 1], path[i], distance);
    distance -= leg;
  }
  return path.back();
}

Polyline LegalPartOf(Point start, std::span<const Point> points, Walker& walker,
                     const Confines& confines, double radius) {
  Polyline path = {start};
  for (const Point point : points) {
    const Segment leg = {path.back(), point};
    if (!confines.Allows(leg) || !walker.Allows(leg, radius)) break;
    path.push_back(point);
  }
  return path;
}

Polyline AfterOneStep(std::span<const Point> path, Walker& walker, const Confines& confines,
                      double radius, double reach) {
  const Point from = path[0];
  if (path.size() == 1 || path[1] == from) return {from};
  const auto allows = [&](const Segment& move) {
    return confines.Allows(move) && walker.Allows(move, radius);
  };
  const Point step = StepTowards(from, path[1], reach);
  if (allows({from, step})) {
    return step == path[1] && path.size() > 2 ? PastTheBend(path, reach, allows)
                                              : Joined(step, path.subspan(1));
  }
  // All take the same side of one whom they meet head on, and none circles one who has its place.
  for (const int degrees : {-30, 30, -60, 60, -80, 80, -91}) {
    const Point aside = from + Rotated(step - from, DirectionOf(degrees));
    const bool gains = Distance(aside, path[1]) < Distance(from, path[1]);
    const bool may_lose = degrees < -90 && !confines.IsCrowded(path[1]);
    if ((gains || may_lose) && allows({from, aside})) return {aside};
  }
  return {from};
}

}  // namespace skulk
