#include "clients/cli/pipeline/measures.h"

#include <fmt/core.h>

#include "clients/cli/findings.h"
#include "clients/cli/output.h"
#include "core/base/numbers.h"
#include "server/convert/shapes.h"

namespace skulk::cli {
namespace {

using enum Measure::Unit;
using enum Measure::Need;

Reading Exactly(double value, std::string detail = "") {
  // Rounding must not carry a value across a limit that it meets.
  const double tidy = std::isfinite(value) ? TidyProduct(value, 1) : value;
  return {tidy, tidy, std::move(detail)};
}

Reading Unknown(std::string why) { return {-kInfinity, kInfinity, std::move(why)}; }

std::string Where(std::string_view which, const v1::Patch& patch) {
  return fmt::format("the {} is at {}, with an area of {:.4g}", which, Describe(patch.place()),
                     patch.area());
}

double CellArea(const Evidence& evidence) {
  return evidence.result.grid().cell_size() * evidence.result.grid().cell_size();
}

template <typename Outcome>
const Outcome& OutcomeOf(const Repeated<Outcome>& outcomes, const Quantity& quantity) {
  const auto found = std::ranges::find(outcomes, quantity.strategy, &Outcome::strategy);
  return found == outcomes.end() ? Outcome::default_instance() : *found;
}

Reading OverStarts(uint32_t starts, double mean) {
  return starts == 0 ? Unknown("there is no start") : Exactly(mean);
}

Reading SurvivorShare(const Evidence& evidence, const Quantity& quantity) {
  const uint32_t starts = evidence.result.starts();
  const double survivors = OutcomeOf(evidence.result.outcomes(), quantity).final_survivors();
  return OverStarts(starts, survivors / std::max(starts, 1U));
}

Reading SurvivorArea(const Evidence& evidence, const Quantity& quantity) {
  return Exactly(OutcomeOf(evidence.result.outcomes(), quantity).final_survivors() *
                 CellArea(evidence));
}

Reading MeanSurvival(const Evidence& evidence, const Quantity& quantity) {
  const double steps = OutcomeOf(evidence.result.outcomes(), quantity).mean_survival();
  return OverStarts(evidence.result.starts(), (steps - 1) * evidence.result.step_seconds());
}

Reading SurvivedShare(const Evidence& evidence, const Quantity& quantity) {
  const v1::UncertainOutcomes& all = evidence.findings.uncertainty();
  return OverStarts(all.starts(), OutcomeOf(all.outcomes(), quantity).mean_share());
}

Reading OfNeverSeen(const Evidence& evidence, double divisor) {
  const v1::NeverSeen& floor = evidence.findings.never_seen();
  if (floor.floor_area() == 0) return Unknown("no cell is on the floor asked about");
  return Exactly(floor.area() / divisor,
                 floor.patches().empty() ? "" : Where("largest patch", floor.patches(0)));
}

Reading NeverSeenShare(const Evidence& evidence, const Quantity& /*quantity*/) {
  return OfNeverSeen(evidence, evidence.findings.never_seen().floor_area());
}

Reading NeverSeenArea(const Evidence& evidence, const Quantity& /*quantity*/) {
  return OfNeverSeen(evidence, 1);
}

template <bool kIsCount>
Reading OfSpots(const Evidence& evidence, const Quantity& /*quantity*/) {
  const v1::HidingSpots& spots = evidence.findings.spots();
  return Exactly(kIsCount ? spots.count() : spots.area(),
                 spots.spots().empty() ? "" : Where("best spot", spots.spots(0).patch()));
}

template <bool kIsCount>
Reading OfAmbushes(const Evidence& evidence, const Quantity& /*quantity*/) {
  const v1::Ambushes& all = evidence.findings.ambushes();
  return Exactly(kIsCount ? all.count() : all.area(),
                 all.ambushes().empty() ? "" : Where("largest", all.ambushes(0).patch()));
}

// `found` is the path's value. If the path is seen between its steps, the truth may be as poor as
// `worst`.
Reading OfPath(const v1::HiddenPath& path, double found, double worst) {
  const std::string detail = "the best path " + Describe(path);
  if (path.end() == v1::PATH_END_FALLS_SHORT && !path.has_distance_left()) return Unknown(detail);
  if (!path.has_seen_between_steps()) return Exactly(found, detail);
  return {std::min(found, worst), std::max(found, worst), detail};
}

Reading Reachable(const Evidence& evidence, const Quantity& quantity) {
  const v1::HiddenPath& path = evidence.findings.paths(quantity.path);
  return OfPath(path, path.end() == v1::PATH_END_ARRIVES ? 1 : 0, 0);
}

Reading ArrivalSeconds(const Evidence& evidence, const Quantity& quantity) {
  const v1::HiddenPath& path = evidence.findings.paths(quantity.path);
  return OfPath(path, path.end() == v1::PATH_END_ARRIVES ? path.seconds() : kInfinity, kInfinity);
}

Reading SecondsToSpare(const Evidence& evidence, const Quantity& quantity) {
  const v1::HiddenPath& path = evidence.findings.paths(quantity.path);
  return OfPath(path, path.has_seconds_to_spare() ? path.seconds_to_spare() : -kInfinity,
                -kInfinity);
}

Reading Lasts(const Evidence& evidence, const Quantity& quantity) {
  const v1::HiddenPath& path = evidence.findings.paths(quantity.path);
  return OfPath(path, path.end() == v1::PATH_END_LASTS ? 1 : 0, 0);
}

Reading SurvivalSeconds(const Evidence& evidence, const Quantity& quantity) {
  const v1::HiddenPath& path = evidence.findings.paths(quantity.path);
  const double step = evidence.result.step_seconds();
  return OfPath(path, path.seconds(), std::floor(path.seen_between_steps() / step) * step);
}

Reading CapacityArea(const Evidence& evidence, const Quantity& /*quantity*/) {
  const v1::Capacity& capacity = evidence.result.capacity();
  std::string detail;
  if (!capacity.bottlenecks().empty()) {
    const v1::Bottleneck& widest = capacity.bottlenecks(0);
    detail = fmt::format("the widest bottleneck is from {} to {}, at {}",
                         Describe(widest.area().min()), Describe(widest.area().max()),
                         Seconds(widest.first_step() * evidence.result.step_seconds()));
  }
  return {TidyProduct(capacity.lower_bound(), CellArea(evidence)),
          TidyProduct(capacity.upper_bound(), CellArea(evidence)), detail};
}

Reading SpacedCrowd(const Evidence& evidence, const Quantity& /*quantity*/) {
  const v1::Capacity& capacity = evidence.result.capacity();
  return capacity.has_spaced() ? Exactly(capacity.spaced()) : Unknown("the hider has no radius");
}

// None counts cells or steps, so that each means the same on a finer grid.
constexpr Measure kMeasures[] = {
    {"never_seen_share", kShare, kNeverSeen, NeverSeenShare},
    {"never_seen_area", kNumber, kNeverSeen, NeverSeenArea},
    {"survivor_share", kShare, kStrategy, SurvivorShare},
    {"survivor_area", kNumber, kStrategy, SurvivorArea},
    {"mean_survival_seconds", kSeconds, kStrategy, MeanSurvival},
    {"survived_share", kShare, kUncertainty, SurvivedShare},
    {"spot_count", kNumber, kSpots, OfSpots<true>},
    {"spot_area", kNumber, kSpots, OfSpots<false>},
    {"ambush_count", kNumber, kAmbushes, OfAmbushes<true>},
    {"ambush_area", kNumber, kAmbushes, OfAmbushes<false>},
    {"reachable", kYesOrNo, kArrival, Reachable},
    {"arrival_seconds", kSeconds, kArrival, ArrivalSeconds},
    {"seconds_to_spare", kSeconds, kArrival, SecondsToSpare},
    {"lasts", kYesOrNo, kLongestLife, Lasts},
    {"survival_seconds", kSeconds, kLongestLife, SurvivalSeconds},
    {"capacity_area", kNumber, kCapacity, CapacityArea},
    {"spaced_crowd", kNumber, kCapacity, SpacedCrowd},
};

}  // namespace

std::span<const Measure> Measures() { return kMeasures; }

std::string Measure::Format(double value) const {
  if (std::isinf(value)) return "never";
  switch (unit) {
    case kShare:
      return fmt::format("{:.4g}%", 100 * value);
    case kSeconds:
      return fmt::format("{:.6g} s", value);
    case kYesOrNo:
      return value != 0 ? "yes" : "no";
    case kNumber:
      break;
  }
  return fmt::format("{:.6g}", value);
}

std::string Measure::Format(const Reading& reading) const {
  if (reading.IsExact()) return Format(reading.low);
  if (unit == kYesOrNo || reading.low == -reading.high) return "unknown";
  return Format(reading.low) + " to " + Format(reading.high);
}

}  // namespace skulk::cli
