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
Ruling Agreed(const Judgement& judgement, absl::FunctionRef<Verdict(size_t grid)> verdict_on) {
  const Measure& measure = *judgement.budget.quantity.measure;
  const auto detail_of = [](const Reading& reading) {
    return reading.detail.empty() ? "" : ": " + reading.detail;
  };
  const Verdict given = verdict_on(0);
  for (size_t grid = 1; grid < GridRuns().size() && given != Verdict::kUndecided; ++grid) {
    if (verdict_on(grid) == given) continue;
    const Reading& reading = judgement.readings[grid];
    return {Verdict::kUndecided, fmt::format("{} it is {}{}", GridRuns()[grid].phrase,
                                             measure.Format(reading), detail_of(reading))};
  }
  return {given, given == Verdict::kPass ? "" : judgement.readings[0].detail};
}

Ruling AgainstBaseline(const Judgement& judgement, double share, const Accepted* accepted,
                       const std::string& engine_version, const std::string& level_id) {
  const std::optional<double> baseline = judgement.baseline[0];
  if (!baseline) return {Verdict::kUndecided, "it has no baseline; run skulk check --accept"};
  Ruling ruling = Agreed(judgement, [&](size_t grid) {
    return Near(judgement.readings[grid], judgement.baseline[grid], share);
  });
  if (ruling.verdict == Verdict::kPass) return ruling;
  const std::string was = "the baseline is " + judgement.budget.quantity.measure->Format(*baseline);
  if (accepted->engine_version == engine_version) {
    return {ruling.verdict, was + (ruling.reason.empty() ? "" : "; ") + ruling.reason};
  }
  return {Verdict::kUndecided,
          fmt::format("{}, from engine {}, and this is {}; {}", was, accepted->engine_version,
                      engine_version,
                      accepted->level_id == level_id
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

void Judge(Judgement& judgement, const Accepted* accepted, const std::string& engine_version,
           const std::string& level_id) {
  const Budget& budget = judgement.budget;
  if (accepted != nullptr && accepted->values.contains(budget.quantity.label)) {
    judgement.baseline = accepted->values.at(budget.quantity.label);
  }
  Ruling ruling = Agreed(judgement, [&](size_t grid) {
    return Between(judgement.readings[grid], budget.at_least.value_or(-kInfinity),
                   budget.at_most.value_or(kInfinity));
  });
  if (budget.within) {
    Ruling other = AgainstBaseline(judgement, *budget.within, accepted, engine_version, level_id);
    if (other.verdict > ruling.verdict) ruling = std::move(other);
  }
  judgement.verdict = ruling.verdict;
  judgement.reason = std::move(ruling.reason);
}

}  // namespace skulk::cli
