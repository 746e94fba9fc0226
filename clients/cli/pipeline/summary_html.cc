#include <filesystem>

#include "clients/cli/files.h"
#include "clients/cli/pipeline/summaries.h"
#include "core/base/status.h"
#include "server/report/page/check_page.h"

namespace skulk::cli {
namespace {

// As VerdictData in server/report/page/web/check/types.js.
page::Json VerdictDataOf(const Trial& trial) {
  page::Json data = {{"title", trial.Title()},          {"verdict", WordFor(trial.verdict())},
                     {"error", MessageOf(trial.error)}, {"budgets", page::Json::array()},
                     {"change", ChangeIn(trial)},       {"warnings", AllWarningsOf(trial)},
                     {"nextSteps", page::Json::array()}};
  for (const Judgement& judgement : trial.judgements) {
    const Budget& budget = judgement.budget;
    data["budgets"].push_back({{"name", budget.name},
                               {"verdict", WordFor(judgement.verdict)},
                               {"value", budget.quantity.measure->Format(judgement.Given())},
                               {"limits", budget.Limits()},
                               {"reason", judgement.reason}});
  }
  for (const NextStep& step : trial.next_steps) {
    data["nextSteps"].push_back({{"purpose", step.purpose}, {"command", step.command}});
  }
  return data;
}

}  // namespace

std::string HtmlOf(const CheckResult& result, const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(PathIn(".", path)).parent_path();
  page::Json verdicts = page::Json::array();
  for (const Trial& trial : result.trials) {
    page::Json& data = verdicts.emplace_back(VerdictDataOf(trial));
    if (trial.report.empty()) continue;
    std::error_code ignored;
    data["report"] = std::filesystem::proximate(trial.report, folder, ignored).generic_string();
  }
  return page::RenderCheckPage(result.project, MessageOf(result.error), std::move(verdicts));
}

void AddVerdicts(const Trial& trial, std::string& report) {
  page::AddVerdict(report, VerdictDataOf(trial));
}

}  // namespace skulk::cli
