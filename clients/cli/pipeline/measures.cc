#include "clients/cli/pipeline/measures.h"

#include <fmt/core.h>

#include <optional>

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

double CellArea(const Answers& answers) {
  return answers.result.grid().cell_size() * answers.result.grid().cell_size();
}

template <typename Outcome>
const Outcome& OutcomeOf(const Repeated<Outcome>& outcomes, const Quantity& quantity) {
  const auto found = std::ranges::find(outcomes, quantity.strategy, &Outcome::strategy);
  return found == outcomes.end() ? Outcome::default_instance() : *found;
}

Reading SurvivorShare(const Answers& answers, const Quantity& quantity) {
  const double survivors = OutcomeOf(answers.result.outcomes(), quantity).final_survivors();
  return Exactly(survivors / answers.result.starts());
}

Reading SurvivorArea(const Answers& answers, const Quantity& quantity) {
  return Exactly(OutcomeOf(answers.result.outcomes(), quantity).final_survivors() *
                 CellArea(answers));
}

Reading MeanSurvival(const Answers& answers, const Quantity& quantity) {
  const double steps = OutcomeOf(answers.result.outcomes(), quantity).mean_survival();
  return Exactly((steps - 1) * answers.result.step_seconds());
}

Reading SurvivedShare(const Answers& answers, const Quantity& quantity) {
  return Exactly(OutcomeOf(answers.findings.uncertainty().outcomes(), quantity).mean_share());
}

Reading OfNeverSeen(const Answers& answers, double divisor) {
  const v1::NeverSeen& floor = answers.findings.never_seen();
  if (floor.floor_area() == 0) return Unknown("no cell is on the floor asked about");
  return Exactly(floor.area() / divisor,
                 floor.patches().empty() ? "" : Where("largest patch", floor.patches(0)));
}

Reading NeverSeenShare(const Answers& answers, const Quantity& /*quantity*/) {
  return OfNeverSeen(answers, answers.findings.never_seen().floor_area());
}

Reading NeverSeenArea(const Answers& answers, const Quantity& /*quantity*/) {
  return OfNeverSeen(answers, 1);
}

template <bool kIsCount>
Reading OfSpots(const Answers& answers, const Quantity& /*quantity*/) {
  const v1::HidingSpots& spots = answers.findings.spots();
  return Exactly(kIsCount ? spots.count() : spots.area(),
                 spots.spots().empty() ? "" : Where("best spot", spots.spots(0).patch()));
}

template <bool kIsCount>
Reading OfAmbushes(const Answers& answers, const Quantity& /*quantity*/) {
  const v1::Ambushes& all = answers.findings.ambushes();
  return Exactly(kIsCount ? all.count() : all.area(),
                 all.ambushes().empty() ? "" : Where("largest", all.ambushes(0).patch()));
}

// `found` is the path's value. If the path is seen between its steps, the truth may be as poor as
// `worst`.
Reading OfPath(const v1::HiddenPath& path, double found, double worst) {
  const std::string detail = "the best path " + Describe(path);
  const bool has_no_goal = path.end() == v1::PATH_END_FALLS_SHORT && !path.has_distance_left();
  if (has_no_goal || path.end() == v1::PATH_END_NO_ROOM) return Unknown(detail);
  if (!path.has_seen_between_steps()) return Exactly(found, detail);
  return {std::min(found, worst), std::max(found, worst), detail};
}

Reading Reachable(const Answers& answers, const Quantity& quantity) {
  const v1::HiddenPath& path = answers.findings.paths(quantity.path);
  return OfPath(path, path.end() == v1::PATH_END_ARRIVES ? 1 : 0, 0);
}

Reading ArrivalSeconds(const Answers& answers, const Quantity& quantity) {
  const v1::HiddenPath& path = answers.findings.paths(quantity.path);
  return OfPath(path, path.end() == v1::PATH_END_ARRIVES ? path.seconds() : kInfinity, kInfinity);
}

Reading SecondsToSpare(const Answers& answers, const Quantity& quantity) {
  const v1::HiddenPath& path = answers.findings.paths(quantity.path);
  return OfPath(path, path.has_seconds_to_spare() ? path.seconds_to_spare() : -kInfinity,
                -kInfinity);
}

Reading Lasts(const Answers& answers, const Quantity& quantity) {
  const v1::HiddenPath& path = answers.findings.paths(quantity.path);
  return OfPath(path, path.end() == v1::PATH_END_LASTS ? 1 : 0, 0);
}

Reading SurvivalSeconds(const Answers& answers, const Quantity& quantity) {
  const v1::HiddenPath& path = answers.findings.paths(quantity.path);
  const double step = answers.result.step_seconds();
  return OfPath(path, path.seconds(), std::floor(path.seen_between_steps() / step) * step);
}

Reading CapacityArea(const Answers& answers, const Quantity& /*quantity*/) {
  const v1::Capacity& capacity = answers.result.capacity();
  std::string detail;
  if (capacity.lower_bound() < capacity.upper_bound()) {
    detail = "its search ran out of work; raise the scenario's capacity_budget";
  } else if (!capacity.bottlenecks().empty()) {
    const v1::Bottleneck& widest = capacity.bottlenecks(0);
    detail = fmt::format("the widest bottleneck is from {} to {}, at {}",
                         Describe(widest.area().min()), Describe(widest.area().max()),
                         Seconds(widest.first_step() * answers.result.step_seconds()));
  }
  return {TidyProduct(capacity.lower_bound(), CellArea(answers)),
          TidyProduct(capacity.upper_bound(), CellArea(answers)), detail};
}

// Why the analysis says nothing of a quantity, if it does not.
std::optional<std::string> FlawIn(const Answers& answers, const Quantity& quantity) {
  const v1::AnalysisResult& result = answers.result;
  const Measure& measure = *quantity.measure;
  for (const v1::AnalysisWarning& warning : result.warnings()) {
    const bool spoils = warning.code() == v1::ANALYSIS_WARNING_CODE_COARSE_GRID
                            ? quantity.Moves()
                            : warning.code() == v1::ANALYSIS_WARNING_CODE_NO_STARTS &&
                                  !measure.IsOfPath() && measure.need != kNeverSeen;
    if (spoils) return warning.message();
  }
  const double duration = TidyProduct(result.steps() - 1, result.step_seconds());
  if (quantity.deadline > duration &&
      answers.findings.paths(quantity.path).end() == v1::PATH_END_FALLS_SHORT) {
    return fmt::format("the scenario ends at {}, before the deadline; give it a duration",
                       Seconds(duration));
  }
  return std::nullopt;
}

const v1::Confirmed& ConfirmedOf(const v1::Recheck& recheck, const Quantity& quantity) {
  if (quantity.measure->need == kNeverSeen) return recheck.never_seen();
  if (quantity.measure->need == kAmbushes) return recheck.ambushes();
  if (quantity.Moves()) return recheck.optimal_survivors();
  return quantity.measure->unit == kSeconds ? recheck.still_survival() : recheck.still_survivors();
}

// None counts cells or steps, so that each means the same on a finer grid.
constexpr Measure kMeasures[] = {
    {"never_seen_share", kShare, kNeverSeen, NeverSeenShare},
    {"never_seen_area", kArea, kNeverSeen, NeverSeenArea},
    {"survivor_share", kShare, kStrategy, SurvivorShare},
    {"survivor_area", kArea, kStrategy, SurvivorArea},
    {"mean_survival_seconds", kSeconds, kStrategy, MeanSurvival},
    {"survived_share", kShare, kUncertainty, SurvivedShare},
    {"spot_count", kCount, kSpots, OfSpots<true>},
    {"spot_area", kArea, kSpots, OfSpots<false>},
    {"ambush_count", kCount, kAmbushes, OfAmbushes<true>},
    {"ambush_area", kArea, kAmbushes, OfAmbushes<false>},
    {"reachable", kYesOrNo, kArrival, Reachable},
    {"arrival_seconds", kSeconds, kArrival, ArrivalSeconds},
    {"seconds_to_spare", kSeconds, kArrival, SecondsToSpare},
    {"lasts", kYesOrNo, kLongestLife, Lasts},
    {"survival_seconds", kSeconds, kLongestLife, SurvivalSeconds},
    {"capacity_area", kArea, kCapacity, CapacityArea},
};

}  // namespace

std::span<const Measure> Measures() { return kMeasures; }

bool Quantity::Moves() const {
  return measure->need != kNeverSeen && measure->need != kAmbushes &&
         strategy != v1::STRATEGY_STAND_STILL;
}

Reading Quantity::ReadFrom(const Answers& answers) const {
  if (const std::optional<std::string> flaw = FlawIn(answers, *this)) return Unknown(*flaw);
  Reading reading = measure->read(answers, *this);
  if (!answers.findings.has_recheck() || std::isinf(reading.low)) return reading;
  const v1::Confirmed& confirmed = ConfirmedOf(answers.findings.recheck(), *this);
  if (confirmed.low() == 1) return reading;
  const auto part_of = [&](double value, double share) {
    return measure->unit == kCount ? std::ceil(value * share) : TidyProduct(value, share);
  };
  return {part_of(reading.low, confirmed.low()), part_of(reading.high, confirmed.high()),
          fmt::format("{:.3g}% of a sample of {} is found to stay hidden then; take shorter steps",
                      100 * confirmed.low(), confirmed.sampled())};
}

std::string Measure::Format(double value) const {
  if (std::isinf(value)) return "never";
  switch (unit) {
    case kShare:
      return fmt::format("{:.4g}%", 100 * value);
    case kSeconds:
      return fmt::format("{:.6g} s", value);
    case kYesOrNo:
      return value != 0 ? "yes" : "no";
    case kArea:
    case kCount:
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
