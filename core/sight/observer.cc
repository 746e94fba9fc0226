#include "core/sight/observer.h"

#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {

absl::Status Validate(const Cone& cone) {
  constexpr double kNarrowest = 0.001;
  if (std::isnan(cone.field_of_view) || cone.field_of_view < kNarrowest ||
      cone.field_of_view > 360) {
    return InvalidArgument("field_of_view: got {}; give {} to 360 degrees", cone.field_of_view,
                           kNarrowest);
  }
  return cone.range == kInfinity ? absl::OkStatus() : CheckPositive("range", cone.range);
}

absl::StatusOr<Point> PlaceObserver(const Scene& scene, Point position, double nudge) {
  if (scene.IsOpen(position)) return position;
  const std::optional<Point> nearest = scene.NearestOpenPoint(position);
  if (!nearest) {
    return InvalidArgument("{} is inside a wall, as is the whole floor; switch a barrier off",
                           ToString(position));
  }
  if (Distance(*nearest, position) <= std::max(nudge, 1e-9 * scene.level().bounds().Diagonal())) {
    return *nearest;
  }
  return InvalidArgument("{} is inside a wall or off the floor; the nearest open point is {}",
                         ToString(position), ToString(*nearest));
}

}  // namespace skulk
