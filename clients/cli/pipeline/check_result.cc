#include "clients/cli/pipeline/check_result.h"

#include <fmt/core.h>

namespace skulk::cli {

int CheckResult::Count(Verdict verdict) const {
  int count = verdict == Verdict::kError && !error.ok() ? 1 : 0;
  for (const Trial& trial : trials) {
    count += verdict == Verdict::kError && !trial.error.ok() ? 1 : 0;
    count += static_cast<int>(std::ranges::count(trial.judgements, verdict, &Judgement::verdict));
  }
  return count;
}

Verdict CheckResult::verdict() const {
  Verdict worst = error.ok() ? Verdict::kPass : Verdict::kError;
  for (const Trial& trial : trials) worst = std::max(worst, trial.verdict());
  return worst;
}

std::string FindingOf(const Judgement& judgement) {
  const Budget& budget = judgement.budget;
  return fmt::format("is {}, and must be {}", budget.quantity.measure->Format(judgement.Given()),
                     budget.Limits());
}

std::string ChangeIn(const Trial& trial) {
  if (!trial.level_changed && !trial.scenario_changed) return "";
  const std::string one = trial.level_changed ? "the level has" : "the scenario has";
  return (trial.level_changed && trial.scenario_changed ? "the level and the scenario have" : one) +
         " changed since the baseline";
}

std::vector<std::string> AllWarningsOf(const Trial& trial) {
  std::vector<std::string> all = trial.warnings;
  all.insert(all.end(), trial.level_warnings.begin(), trial.level_warnings.end());
  return all;
}

}  // namespace skulk::cli
