#include "core/import/mesh/placing.h"

#include "core/base/status.h"
#include "core/import/mesh/up_axis.h"

namespace skulk::meshes {
namespace {

using Up = ImportOptions::Up;

// In metres.
constexpr double kEye = 1.6;
constexpr double kCrouch = 0.9;
constexpr double kKnee = 0.4;
constexpr double kMaxSlope = 45;
// Products of coordinates must keep their signs, and Clipper's must fit.
constexpr double kFarthest = 1e12;

absl::StatusOr<Gauge> GaugeOf(const ImportOptions& options) {
  // The heights that are not given keep in proportion to the highest that is.
  double size = 1;
  if (options.knee_height) size = std::max(1.0, *options.knee_height / kKnee / 2);
  if (options.crouch_height) size = *options.crouch_height / kCrouch;
  if (options.eye_height) size = *options.eye_height / kEye;
  const double eye = options.eye_height.value_or(kEye * size);
  const double crouch = options.crouch_height.value_or(kCrouch * size);
  const double knee = options.knee_height.value_or(kKnee * size);
  if (eye < 1e-9) return InvalidArgument("eye_height: {} is too small", eye);
  if (crouch > eye) {
    return InvalidArgument("crouch_height: {} is above the eye's height, {}", crouch, eye);
  }
  if (knee > crouch || knee < eye / 100) {
    return InvalidArgument("knee_height: {} is not from {:g} to the crouching height, {:g}", knee,
                           eye / 100, crouch);
  }
  double per_unit = 1;
  while (eye * per_unit < 5000) per_unit *= 10;
  while (eye * per_unit >= 50000) per_unit /= 10;
  // The grid may tilt a slope that is just at the limit.
  const double slope = options.max_slope.value_or(kMaxSlope) + 0.05;
  return Gauge{per_unit, std::round(eye * per_unit), std::round(crouch * per_unit),
               std::round(knee * per_unit), DirectionOf(slope).x};
}

}  // namespace

absl::StatusOr<Placing> Placing::Of(const Model& model, ImportJob& job) {
  Placing placing;
  SKULK_ASSIGN_OR_RETURN(placing.gauge_, GaugeOf(job.options()));
  const double k = placing.per_file_unit_ =
      placing.gauge_.per_unit * job.options().scale.value_or(1);
  const Vec3 across = {k, 0, 0};
  const Vec3 along = {0, k, 0};
  const Vec3 upwards = {0, 0, k};
  const Up up = UpOf(model, job);
  job.frame().y_down = up == Up::kY;
  if (up == Up::kX) {
    job.frame().axes = "yz";
    placing.to_grid_ = {upwards, across, along};
  } else if (up == Up::kY) {
    job.frame().axes = "xz";
    placing.to_grid_ = {across, upwards, along};
  } else {
    job.frame().axes = "xy";
    placing.to_grid_ = {across, along, upwards};
  }
  return placing;
}

absl::StatusOr<Vec3> Placing::OnGrid(Vec3 unrounded) const {
  const auto [x, y, z] = unrounded;
  if (std::abs(x) <= kFarthest && std::abs(y) <= kFarthest && std::abs(z) <= kFarthest) {
    return Vec3{std::round(x), std::round(y), std::round(z)};
  }
  return InvalidArgument(
      "a point is farther than {:g} from the origin, which is too far for an eye at height {:g}",
      kFarthest / gauge_.per_unit, gauge_.eye / gauge_.per_unit);
}

ImportedShape Placing::InPlane(ImportedShape shape) const {
  const auto convert = [&](std::span<Point> points) {
    // Adding 0 leaves no negative zero.
    for (Point& point : points) point = point / per_file_unit_ + Point();
  };
  if (auto* point = std::get_if<Point>(&shape)) convert({point, 1});
  if (auto* line = std::get_if<Polyline>(&shape)) convert(*line);
  if (auto* polygon = std::get_if<Polygon>(&shape)) {
    convert(polygon->outline);
    std::ranges::for_each(polygon->holes, convert);
  }
  return shape;
}

}  // namespace skulk::meshes
