#include "core/analysis/plan.h"

#include "core/analysis/crowd_study.h"
#include "core/analysis/simulation.h"
#include "core/analysis/survival.h"
#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {
namespace {

absl::Status PlanRegion(const Level& level, const StartFilter& starts, const Budgets& budgets,
                        const Context& context, AnalysisPlan& plan) {
  LevelDefinition region;
  if (const auto* name = std::get_if<std::string>(&starts.region)) {
    auto found = FindNamed("region", level.definition().regions, *name);
    SKULK_RETURN_IF_ERROR(Within("region_name: ", found.status()));
    region.floors = *std::move(found);
  } else if (const auto* polygons = std::get_if<std::vector<Polygon>>(&starts.region)) {
    region.floors = *polygons;
  } else {
    return absl::OkStatus();
  }
  auto compiled = Level::Compile(std::move(region), budgets, context);
  SKULK_RETURN_IF_ERROR(Within("region: read as a floor, ", compiled.status()));
  plan.start_region = *std::move(compiled);
  return absl::OkStatus();
}

absl::Status PlanReachable(const Level& level, const StartFilter& starts, AnalysisPlan& plan) {
  Point point;
  if (const auto* name = std::get_if<std::string>(&starts.reachable_from)) {
    const auto found = FindNamed("point", level.definition().points, *name);
    SKULK_RETURN_IF_ERROR(Within("reachable_from_name: ", found.status()));
    point = *found;
  } else if (const auto* given = std::get_if<Point>(&starts.reachable_from)) {
    SKULK_RETURN_IF_ERROR(CheckPoint("reachable_from", *given));
    point = *given;
  } else {
    return absl::OkStatus();
  }
  if (!plan.timeline.SceneAt(0).IsClear(point)) {
    return InvalidArgument("reachable_from: nobody can stand at {}; give a point on open floor",
                           ToString(point));
  }
  plan.reachable_from = point;
  return absl::OkStatus();
}

template <typename Value>
std::vector<Value> WithoutRepeats(const std::vector<Value>& values) {
  std::vector<Value> each;
  for (const Value value : values) {
    if (std::ranges::count(each, value) == 0) each.push_back(value);
  }
  return each;
}

absl::Status PlanCrowds(const CrowdSpec& spec, AnalysisPlan& plan) {
  plan.crowds = spec;
  plan.crowds.rules = WithoutRepeats(spec.rules);
  if (spec.Count() == 0 || ReachOf(plan.offsets) <= kMaxCrowdReachInCells) return absl::OkStatus();
  return TooLarge(
      "cell_size: a hider would cross {} cells in a step, and the limit for crowds is {}; give a "
      "larger size or a shorter step",
      ReachOf(plan.offsets), kMaxCrowdReachInCells);
}

absl::Status CheckWork(const AnalysisPlan& plan, const Budgets& budgets) {
  // Playing a hider for a step takes about as long as sweeping this many offsets of a cell.
  constexpr int64_t kOffsetsPerPlay = 10'000;
  const int64_t played = std::ranges::count_if(plan.strategies, IsReactive);
  const double work = static_cast<double>(plan.grid.Size()) * plan.timeline.steps() *
                      static_cast<double>(plan.offsets.size() + played * kOffsetsPerPlay);
  if (work <= budgets.work) return absl::OkStatus();
  return TooLarge(
      "cell_size: {} cells x {} steps x {} move offsets{} is {:.3g}, and the budget is {:.3g}; "
      "give "
      "a larger size or fewer steps, or raise --max-work",
      plan.grid.Size(), plan.timeline.steps(), plan.offsets.size(),
      played > 0 ? ", with the strategies to play," : "", work, budgets.work);
}

}  // namespace

absl::Status CheckMemory(int64_t bytes, const Budgets& budgets) {
  if (bytes <= budgets.job_memory) return absl::OkStatus();
  return TooLarge(
      "cell_size: the job may need {} MiB, and the budget is {} MiB; give a larger size, or raise "
      "--job-memory-mib",
      (bytes >> 20) + 1, budgets.job_memory >> 20);
}

absl::StatusOr<AnalysisPlan> PlanAnalysis(const Level& level, const AnalysisSpec& spec,
                                          const Budgets& budgets, const Context& context) {
  SKULK_RETURN_IF_ERROR(CheckNotNegative("hider.radius", spec.body.radius));
  SKULK_RETURN_IF_ERROR(CheckPositive("hider.speed", spec.speed));
  SKULK_RETURN_IF_ERROR(Within("centering.", Validate(spec.centering)));
  absl::StatusOr<Timeline> timeline = Timeline::Plan(level, spec.scenario, context);
  SKULK_RETURN_IF_ERROR(Within("scenario.", timeline.status()));

  AnalysisPlan plan{.timeline = *std::move(timeline),
                    .body = spec.body,
                    .speed = spec.speed,
                    .centering = spec.centering};
  plan.reach = TidyProduct(spec.speed, spec.scenario.step_seconds);
  SKULK_ASSIGN_OR_RETURN(plan.grid,
                         Grid::Covering(level.bounds(), spec.cell_size.value_or(plan.reach / 3)));
  SKULK_ASSIGN_OR_RETURN(plan.offsets, MoveOffsets(plan.grid, plan.reach));

  plan.strategies = WithoutRepeats(spec.strategies);
  if (plan.strategies.empty()) plan.strategies = {Strategy::kStandStill, Strategy::kOptimal};
  SKULK_RETURN_IF_ERROR(PlanCrowds(spec.crowds, plan));
  SKULK_RETURN_IF_ERROR(CheckWork(plan, budgets));

  SKULK_RETURN_IF_ERROR(Within("starts.", PlanRegion(level, spec.starts, budgets, context, plan)));
  SKULK_RETURN_IF_ERROR(Within("starts.", PlanReachable(level, spec.starts, plan)));

  plan.bytes = plan.timeline.Bytes() +
               Board::BytesFor(plan.timeline, plan.grid, plan.offsets.size()) +
               SurvivalBytes(plan.grid, plan.offsets, plan.timeline.steps());
  // Strategies are played one after another, and each leaves a plane.
  int64_t largest_simulation = 0;
  for (const Strategy strategy : plan.strategies) {
    if (!IsReactive(strategy)) continue;
    largest_simulation = std::max(largest_simulation, SimulationBytes(strategy, plan.grid.Size()));
    plan.bytes += plan.grid.Size() * int64_t{sizeof(SurvivalPlane::value_type)};
  }
  plan.bytes += largest_simulation + CrowdStudyBytes(plan);
  SKULK_RETURN_IF_ERROR(CheckMemory(plan.bytes, budgets));
  return plan;
}

}  // namespace skulk
