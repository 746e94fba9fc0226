#include "core/navigation/prediction.h"

#include "core/geometry/predicates.h"

namespace skulk {

Point PredictPosition(const Scene& scene, Point position, Point velocity, double seconds) {
  const Segment walk = {position, position + velocity * seconds};
  const double length = Length(walk.Direction());
  if (length == 0 && scene.IsOpen(position)) return position;
  double free = length;
  for (const Segment& barrier :
       scene.MovementBarriersNear((walk.from + walk.to) / 2, 0.501 * length)) {
    // One that is on top of low cover may step off it.
    if (Side(barrier, walk.from) <= 0 || !Touch(walk, barrier)) continue;
    const Point normal = LeftNormal(barrier);
    const double gap = Dot(walk.from - barrier.from, normal) - scene.level().Hair();
    const double approach = -Dot(walk.Direction(), normal);
    if (approach > 0) free = std::min(free, std::max(gap, 0.0) / approach * length);
  }
  const Point end = StepTowards(walk.from, walk.to, free);
  return scene.IsOpen(end) ? end : scene.NearestOpenPoint(end).value_or(position);
}

}  // namespace skulk
