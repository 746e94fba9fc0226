#include "clients/cli/output.h"
#include "clients/cli/pipeline/summaries.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

void PrintLine(std::string_view word, const std::string& text) {
  Print(fmt::format("  {:<11}{}\n", word, Printable(text)));
}

void PrintVerdicts(const Trial& trial, bool with_passes) {
  Print(Printable(trial.Title()) + "\n");
  for (const Judgement& judgement : trial.judgements) {
    if (judgement.verdict == Verdict::kPass && !with_passes) continue;
    PrintLine(WordFor(judgement.verdict), judgement.budget.name + ": " + FindingOf(judgement));
    if (!judgement.reason.empty()) PrintLine("", judgement.reason);
  }
  if (!trial.error.ok()) PrintLine("error", MessageOf(trial.error));
}

void PrintWarnings(const Trial& trial) {
  constexpr size_t kMostOfLevel = 3;
  const std::vector<std::string> all = AllWarningsOf(trial);
  const size_t shown = std::min(all.size(), trial.warnings.size() + kMostOfLevel);
  for (size_t i = 0; i < shown; ++i) PrintLine("warning", all[i]);
  if (shown < all.size()) PrintLine("", fmt::format("--json lists {} more", all.size() - shown));
}

void PrintAdvice(const Trial& trial) {
  if (const std::string change = ChangeIn(trial); !change.empty()) PrintLine("changed", change);
  for (const NextStep& step : trial.next_steps) {
    PrintLine("next", step.purpose + ":");
    PrintLine("", step.command);
  }
}

}  // namespace

void PrintCheck(const CheckResult& result) {
  if (result.trials.empty()) return;
  const bool has_several = result.trials.size() > 1;
  for (const Trial& trial : result.trials) {
    PrintVerdicts(trial, /*with_passes=*/true);
    PrintWarnings(trial);
    if (!trial.report.empty()) PrintLine("report", trial.report);
    if (!has_several && trial.verdict() != Verdict::kPass) PrintAdvice(trial);
    Print("\n");
  }
  std::string_view heading = "What did not pass\n\n";
  for (const Trial& trial : result.trials) {
    if (!has_several || trial.verdict() == Verdict::kPass) continue;
    Print(std::exchange(heading, ""));
    PrintVerdicts(trial, /*with_passes=*/false);
    if (!trial.report.empty()) PrintLine("report", trial.report);
    PrintAdvice(trial);
    Print("\n");
  }
  Print(fmt::format(
      "{} passed, {} failed, {} undecided, {}. Analyses: {} run, {} from the cache.\n",
      result.Count(Verdict::kPass), result.Count(Verdict::kFail), result.Count(Verdict::kUndecided),
      CountOf(result.Count(Verdict::kError), "error"), result.jobs, result.cache_hits));
}

}  // namespace skulk::cli
