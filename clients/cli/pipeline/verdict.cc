#include "clients/cli/pipeline/verdict.h"

#include <fmt/core.h>

#include "core/geometry/shapes.h"

namespace skulk::cli {
namespace {

Verdict Between(const Reading& reading, double least, double most) {
  if (reading.low >= least && reading.high <= most) return Verdict::kPass;
  return reading.high < least || reading.low > most ? Verdict::kFail : Verdict::kUndecided;
}

Verdict Near(const Reading& reading, std::optional<double> baseline, double share) {
  if (!baseline) return Verdict::kUndecided;
  const double leeway = std::isfinite(*baseline) ? std::abs(*baseline) * share * (1 + 1e-12) : 0;
  return Between(reading, *baseline - leeway, *baseline + leeway);
}

struct Ruling {
  Verdict verdict;
  std::string reason;
};

// As in "22.4 s, a change of +27.3%".
std::string BaselineAndChange(const Measure& measure, double baseline, const Reading& reading) {
  const double change = (reading.low - baseline) / std::abs(baseline);
  if (!reading.IsExact() || !std::isfinite(change)) return measure.Format(baseline);
  return fmt::format("{}, a change of {:+.1f}%", measure.Format(baseline), 100 * change);
}

// On every grid, or undecided. `aside_on` gives what to say after a run's value.
Ruling Agreed(const Judgement& judgement,
              absl::FunctionRef<Verdict(const Reading&, size_t grid)> verdict_on,
              absl::FunctionRef<std::string(const Reading&, size_t grid)> aside_on) {
  const Verdict given = verdict_on(judgement.Given(), 0);
  for (size_t grid = 1; grid < GridRuns().size() && given != Verdict::kUndecided; ++grid) {
    const std::optional<Reading>& reading = judgement.readings[grid];
    if (!reading || verdict_on(*reading, grid) == given) continue;
    return {Verdict::kUndecided, fmt::format("{} it is {}{}{}{}", GridRuns()[grid].phrase,
                                             judgement.budget.quantity.measure->Format(*reading),
                                             aside_on(*reading, grid),
                                             reading->detail.empty() ? "" : ": ", reading->detail)};
  }
  return {given, given == Verdict::kPass ? "" : judgement.Given().detail};
}

Ruling AgainstBaseline(const Judgement& judgement, double share, const Accepted* accepted,
                       const Accepted& present) {
  const std::optional<double> baseline = judgement.baseline[0];
  if (accepted == nullptr || !baseline) {
    return {Verdict::kUndecided, judgement.Given().IsExact()
                                     ? "it has no baseline; run skulk check --accept"
                                     : judgement.Given().detail};
  }
  const Measure& measure = *judgement.budget.quantity.measure;
  Ruling ruling = Agreed(
      judgement,
      [&](const Reading& reading, size_t grid) {
        return Near(reading, judgement.baseline[grid], share);
      },
      [&](const Reading& reading, size_t grid) -> std::string {
        const std::optional<double> own = judgement.baseline[grid];
        if (!own) return " and has no baseline";
        return " and its baseline is " + BaselineAndChange(measure, *own, reading);
      });
  if (ruling.verdict == Verdict::kPass) return ruling;
  std::string was = "the baseline is " + BaselineAndChange(measure, *baseline, judgement.Given());
  if (accepted->scenario_id != present.scenario_id) was += ", with other settings of the scenario";
  if (accepted->engine_version == present.engine_version) {
    return {ruling.verdict, was + (ruling.reason.empty() ? "" : "; ") + ruling.reason};
  }
  return {Verdict::kUndecided,
          fmt::format("{}, from engine {}, and this is {}; {}", was, accepted->engine_version,
                      present.engine_version,
                      accepted->level_id == present.level_id
                          ? "the level has not changed, so accept it again"
                          : "accept the old level with this engine to tell the two changes apart")};
}

}  // namespace

std::string_view WordFor(Verdict verdict) {
  return std::array{"pass", "undecided", "fail", "error"}[static_cast<size_t>(verdict)];
}

Verdict Trial::verdict() const {
  Verdict worst = error.ok() ? Verdict::kPass : Verdict::kError;
  for (const Judgement& judgement : judgements) worst = std::max(worst, judgement.verdict);
  return worst;
}

void Judge(Judgement& judgement, const Accepted* accepted, const Accepted& present) {
  const Budget& budget = judgement.budget;
  if (accepted != nullptr && accepted->values.contains(budget.quantity.label)) {
    judgement.baseline = accepted->values.at(budget.quantity.label);
  }
  Ruling ruling = Agreed(
      judgement,
      [&](const Reading& reading, size_t /*grid*/) {
        return Between(reading, budget.at_least.value_or(-kInfinity),
                       budget.at_most.value_or(kInfinity));
      },
      [](const Reading& /*reading*/, size_t /*grid*/) { return std::string(); });
  judgement.is_past_limit = ruling.verdict == Verdict::kFail;
  if (budget.within) {
    Ruling other = AgainstBaseline(judgement, *budget.within, accepted, present);
    judgement.wants_baseline = other.verdict != Verdict::kPass && judgement.Given().IsExact() &&
                               (accepted == nullptr || !judgement.baseline[0] ||
                                accepted->engine_version != present.engine_version);
    if (other.verdict > ruling.verdict) ruling = std::move(other);
  }
  judgement.verdict = ruling.verdict;
  judgement.reason = std::move(ruling.reason);
}

}  // namespace skulk::cli
