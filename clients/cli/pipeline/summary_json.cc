#include <nlohmann/json.hpp>

#include "clients/cli/pipeline/summaries.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

using Json = nlohmann::ordered_json;

Json JsonOf(const Judgement& judgement) {
  const Budget& budget = judgement.budget;
  const auto optional = [](std::optional<double> value) {
    return value ? JsonOfValue(*value) : nullptr;
  };
  Json json = {{"name", budget.name},
               {"measure", budget.quantity.measure->name},
               {"quantity", budget.quantity.label},
               {"verdict", WordFor(judgement.verdict)},
               {"reason", judgement.reason},
               {"atLeast", optional(budget.at_least)},
               {"atMost", optional(budget.at_most)},
               {"within", optional(budget.within)}};
  for (size_t grid = 0; grid < GridRuns().size(); ++grid) {
    const std::optional<Reading>& reading = judgement.readings[grid];
    if (!reading) continue;
    json["runs"].push_back({{"grid", GridRuns()[grid].key},
                            {"low", JsonOfValue(reading->low)},
                            {"high", JsonOfValue(reading->high)},
                            {"baseline", optional(judgement.baseline[grid])},
                            {"detail", reading->detail}});
  }
  return json;
}

}  // namespace

std::string JsonOf(const CheckResult& result) {
  Json json = {{"verdict", WordFor(result.verdict())},   {"error", MessageOf(result.error)},
               {"engineVersion", result.engine_version}, {"analysesRun", result.jobs},
               {"analysesFromCache", result.cache_hits}, {"checks", Json::array()}};
  for (const Trial& trial : result.trials) {
    Json& added = json["checks"].emplace_back(Json{{"level", trial.level},
                                                   {"scenario", trial.scenario},
                                                   {"levelId", trial.level_id},
                                                   {"verdict", WordFor(trial.verdict())},
                                                   {"error", MessageOf(trial.error)},
                                                   {"warnings", AllWarningsOf(trial)},
                                                   {"importRemarks", trial.import_remarks},
                                                   {"levelChanged", trial.level_changed},
                                                   {"scenarioChanged", trial.scenario_changed},
                                                   {"nextSteps", Json::array()},
                                                   {"report", trial.report},
                                                   {"budgets", Json::array()}});
    for (const NextStep& step : trial.next_steps) {
      added["nextSteps"].push_back({{"purpose", step.purpose}, {"command", step.command}});
    }
    for (const Judgement& judgement : trial.judgements)
      added["budgets"].push_back(JsonOf(judgement));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace skulk::cli
