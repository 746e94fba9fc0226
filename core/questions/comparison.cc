#include "core/questions/comparison.h"

#include <absl/strings/match.h>

#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {
namespace {

template <typename Value>
std::vector<Value> Or(const std::vector<Value>& values, Value own) {
  return values.empty() ? std::vector{std::move(own)} : values;
}

absl::Status Validate(const Comparison& comparison) {
  const auto count = [](const auto& list) {
    return std::max(static_cast<double>(list.size()), 1.0);
  };
  const double cases =
      count(comparison.speeds) * count(comparison.radii) * count(comparison.scenarios);
  if (cases > kMaxComparedCases) {
    return TooLarge("speeds: with the radii and scenarios they make {} cases; the limit is {}",
                    cases, kMaxComparedCases);
  }
  for (const double speed : comparison.speeds)
    SKULK_RETURN_IF_ERROR(CheckPositive("speeds", speed));
  for (const double radius : comparison.radii) {
    SKULK_RETURN_IF_ERROR(CheckNotNegative("radii", radius));
  }
  for (const NamedScenario& each : comparison.scenarios) {
    SKULK_RETURN_IF_ERROR(CheckLength("scenarios: a name", each.name));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<AnalysisPlan> Replanner::PlanFor(const Scenario& scenario, double speed) {
  AnalysisPlan plan = {.body = base_.body,
                       .grid = base_.grid,
                       .strategies = base_.strategies,
                       .centering = base_.centering,
                       .start_region = base_.start_region,
                       .reachable_from = base_.reachable_from};
  SKULK_ASSIGN_OR_RETURN(plan.timeline, Timeline::Plan(base_.timeline.level(), scenario, context_));
  for (const Itinerary& itinerary : plan.timeline.itineraries()) {
    observer_steps_ += std::max<int64_t>(plan.timeline.steps(), itinerary.StintCount());
  }
  if (observer_steps_ > kMaxObserverSteps) {
    return TooLarge("patrols: patrols x steps over all runs is past the limit of {}; ask for fewer",
                    kMaxObserverSteps);
  }
  SKULK_RETURN_IF_ERROR(SetSpeed(speed, plan));
  return plan;
}

absl::StatusOr<std::vector<CaseGroup>> PlanComparison(const Comparison& comparison,
                                                      const Scenario& own, const AnalysisPlan& base,
                                                      const Context& context) {
  SKULK_RETURN_IF_ERROR(Validate(comparison));
  const std::vector<double> speeds = Or(comparison.speeds, base.speed);
  Replanner replanner(base, context);
  std::vector<CaseGroup> groups;
  for (const auto& [name, scenario] : Or(comparison.scenarios, {"", own})) {
    const std::string field = fmt::format("scenarios[{}].scenario.", groups.size());
    CaseGroup& group = groups.emplace_back(CaseGroup{name, speeds.size()});
    for (const double radius : Or(comparison.radii, base.body.radius)) {
      for (const double speed : speeds) {
        absl::StatusOr<AnalysisPlan> plan = replanner.PlanFor(scenario, speed);
        const bool is_of_speed = absl::StartsWith(plan.status().message(), "cell_size");
        SKULK_RETURN_IF_ERROR(Within(
            is_of_speed || comparison.scenarios.empty() ? "speeds: " : field, plan.status()));
        plan->body.radius = radius;
        group.plans.push_back(*std::move(plan));
      }
    }
  }
  return groups;
}

absl::StatusOr<std::vector<ComparedCase>> Compare(const SightMap& map, const CaseGroup& group,
                                                  const TableSource& tables,
                                                  const Context& context) {
  std::vector<Board> boards;
  boards.reserve(group.plans.size());  // They must not move.
  std::vector<const Board*> by_radius;
  std::vector<std::unique_ptr<SurvivalSweep>> sweeps;
  for (const AnalysisPlan& plan : group.plans) {
    SKULK_ASSIGN_OR_RETURN(Board board, Board::Create(map, plan.timeline, plan.grid, plan.offsets,
                                                      plan.body, context));
    boards.push_back(std::move(board));
    if (sweeps.size() % group.speeds == 0) by_radius.push_back(&boards.back());
    sweeps.push_back(SurvivalSweep::Over(boards.back()));
  }

  const int64_t later_stages = StagesAfterSweep(group.plans[0]);
  Stages stages(context, StagesOf(group.plans));
  const Context sweeping = stages.Next(std::ssize(sweeps));
  const auto step_back = [&](int step, std::span<const SparseCells> exposed) {
    for (size_t i = 0; i < sweeps.size(); ++i) {
      SKULK_RETURN_IF_ERROR(sweeps[i]->StepBack(step, exposed[i / group.speeds], sweeping));
    }
    return absl::OkStatus();
  };
  const Timeline& timeline = group.plans[0].timeline;
  SKULK_RETURN_IF_ERROR(
      Board::VisitBackwards(by_radius, 0, timeline.steps() - 1, context, step_back));

  std::vector<ComparedCase> cases;
  for (size_t i = 0; i < sweeps.size(); ++i) {
    const AnalysisPlan& plan = group.plans[i];
    SKULK_ASSIGN_OR_RETURN(AnalysisResult result,
                           FinishAnalysis(map, plan, boards[i], sweeps[i]->Finish(), tables,
                                          stages.Next(later_stages)));
    for (Outcome& outcome : result.outcomes) outcome.survival = SurvivalPlane();
    cases.push_back({group.scenario, plan.speed, plan.body.radius, timeline.step_seconds(),
                     result.starts, std::move(result.outcomes)});
  }
  return cases;
}

}  // namespace skulk
