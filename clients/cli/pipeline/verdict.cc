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

// On every grid, or undecided.
Ruling Agreed(const Judgement& judgement,
              absl::FunctionRef<Verdict(const Reading&, size_t grid)> verdict_on) {
  const Verdict given = verdict_on(judgement.Given(), 0);
  for (size_t grid = 1; grid < GridRuns().size() && given != Verdict::kUndecided; ++grid) {
    const std::optional<Reading>& reading = judgement.readings[grid];
    if (!reading || verdict_on(*reading, grid) == given) continue;
    return {Verdict::kUndecided, fmt::format("{} it is {}{}{}", GridRuns()[grid].phrase,
                                             judgement.budget.quantity.measure->Format(*reading),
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
  Ruling ruling = Agreed(judgement, [&](const Reading& reading, size_t grid) {
    return Near(reading, judgement.baseline[grid], share);
  });
  if (ruling.verdict == Verdict::kPass) return ruling;
  std::string was = "the baseline is " + judgement.budget.quantity.measure->Format(*baseline);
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

std::string_view NameOf(Verdict verdict) {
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
  Ruling ruling = Agreed(judgement, [&](const Reading& reading, size_t /*grid*/) {
    return Between(reading, budget.at_least.value_or(-kInfinity),
                   budget.at_most.value_or(kInfinity));
  });
  if (budget.within) {
    Ruling other = AgainstBaseline(judgement, *budget.within, accepted, present);
    if (other.verdict > ruling.verdict) ruling = std::move(other);
  }
  judgement.verdict = ruling.verdict;
  judgement.reason = std::move(ruling.reason);
}

}  // namespace skulk::cli
