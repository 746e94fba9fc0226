#include "core/seeking/gaze.h"

#include <numbers>

#include "core/seeking/look.h"

namespace skulk {
namespace {

constexpr int kBearings = 72;
constexpr double kDegreesOfBearing = 360.0 / kBearings;

// What could be seen by turning, by its bearing from the heading.
std::array<double, kBearings> WeightsAround(const Observer& eye, std::span<const float> weights,
                                            const Sketch& sketch, Viewer& viewer) {
  const View view(viewer, {.position = eye.position, .cone = {.range = eye.cone.range}});
  const Point ahead = DirectionOf(eye.heading);
  const Parcels& parcels = sketch.parcels();
  std::array<double, kBearings> around = {};
  parcels.ForEachIn(BoundsOf(view), [&](uint32_t parcel) {
    if (parcel >= weights.size() || weights[parcel] <= 0) return;
    const Point place = parcels[parcel].centre;
    if (!view.Contains(place)) return;
    const double turns = AngleBetween(ahead, place - eye.position) / (2 * std::numbers::pi);
    around[std::lround((turns + 1) * kBearings) % kBearings] += weights[parcel];
  });
  return around;
}

}  // namespace

double TurnedTowards(double heading, double wanted, double most) {
  const double turn = std::clamp(std::remainder(wanted - heading, 360), -most, most);
  return std::remainder(heading + turn, 360);
}

double HeadingToFollow(const Observer& eye, double bearing, double seconds) {
  constexpr double kMostSlack = 15;
  const double slack = std::min(eye.cone.field_of_view / 4, kMostSlack);
  const double lag = std::clamp(std::remainder(bearing - eye.heading, 360), -slack, slack);
  return bearing - lag * std::max(1 - seconds / kGlanceSeconds, 0.0);
}

std::optional<double> BestHeading(const Observer& eye, std::span<const float> weights,
                                  const Sketch& sketch, Viewer& viewer) {
  const std::array<double, kBearings> around = WeightsAround(eye, weights, sketch, viewer);
  const int half = std::clamp(
      static_cast<int>(eye.cone.field_of_view / 2 / kDegreesOfBearing - 0.5), 0, kBearings / 2);
  std::optional<double> best;
  double most = 0;
  for (int bearing = -kBearings / 2; bearing < kBearings / 2; ++bearing) {
    double weight = 0;
    for (int aside = -half; aside <= half; ++aside) {
      // A little less at the edges, so that what there is ends up in the middle.
      const double off_centre = static_cast<double>(aside) / (half + 1);
      weight +=
          around[(bearing + aside + kBearings) % kBearings] * (1 - 0.25 * off_centre * off_centre);
    }
    const double turn = bearing * kDegreesOfBearing;
    const double rate = weight / (kGlanceSeconds + std::abs(turn) / eye.turn_rate);
    if (rate > most) best = eye.heading + turn;
    most = std::max(most, rate);
  }
  return best;
}

}  // namespace skulk
