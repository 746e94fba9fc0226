#include "core/analysis/plan.h"

#include "core/analysis/crowd_study.h"
#include "core/analysis/simulation.h"
#include "core/analysis/survival.h"
#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {
namespace {

template <typename Value>
std::vector<Value> WithoutRepeats(const std::vector<Value>& values) {
  std::vector<Value> each;
  for (const Value value : values) {
    if (std::ranges::count(each, value) == 0) each.push_back(value);
  }
  return each;
}

absl::Status CheckWork(const AnalysisPlan& plan, const Budgets& budgets) {
  const double work = WorkOf(plan);
  if (work <= budgets.work) return absl::OkStatus();
  return TooLarge(
      "cell_size: {} cells x {} steps x {} move offsets{} is {:.3g}, and the budget is {:.3g}; "
      "give a larger size or fewer steps, or raise --max-work",
      plan.grid.Size(), plan.timeline.steps(), plan.offsets.size(),
      std::ranges::any_of(plan.strategies, IsReactive) ? ", with the strategies to play," : "",
      work, budgets.work);
}

}  // namespace

double DefaultCellSize(double speed, double step_seconds) {
  return TidyProduct(speed, step_seconds) / 3;
}

absl::Status SetSpeed(double speed, AnalysisPlan& plan) {
  plan.speed = speed;
  plan.reach = TidyProduct(speed, plan.timeline.step_seconds());
  SKULK_ASSIGN_OR_RETURN(plan.offsets, MoveOffsets(plan.grid, plan.reach));
  return absl::OkStatus();
}

double WorkOf(const AnalysisPlan& plan) {
  // Playing a hider for a step takes about as long as sweeping this many offsets of a cell.
  constexpr int64_t kOffsetsPerPlay = 10'000;
  const int64_t played = std::ranges::count_if(plan.strategies, IsReactive);
  return static_cast<double>(plan.grid.Size()) * plan.timeline.steps() *
         static_cast<double>(plan.offsets.size() + played * kOffsetsPerPlay);
}

int64_t BytesToSweep(const AnalysisPlan& plan) {
  return Board::BytesFor(plan.timeline, plan.grid, plan.offsets.size()) +
         SurvivalBytes(plan.grid, plan.offsets, plan.timeline.steps());
}

int64_t BytesToRun(const AnalysisPlan& plan) {
  int64_t bytes = BytesToSweep(plan);
  // Strategies are played one after another, and each leaves a plane.
  int64_t largest_simulation = 0;
  for (const Strategy strategy : plan.strategies) {
    if (!IsReactive(strategy)) continue;
    largest_simulation = std::max(largest_simulation, SimulationBytes(strategy, plan.grid.Size()));
    bytes += plan.grid.Size() * int64_t{sizeof(SurvivalPlane::value_type)};
  }
  return bytes + largest_simulation + CrowdStudyBytes(plan);
}

absl::Status CheckShortReach(const AnalysisPlan& plan, std::string_view what) {
  if (ReachOf(plan.offsets) <= kMaxCrowdReachInCells) return absl::OkStatus();
  return TooLarge(
      "cell_size: a hider would cross {} cells in a step, and the limit for {} is {}; give a "
      "larger size or a shorter step",
      ReachOf(plan.offsets), what, kMaxCrowdReachInCells);
}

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
                    .strategies = WithoutRepeats(spec.strategies),
                    .centering = spec.centering,
                    .crowds = spec.crowds};
  const double cell_size =
      spec.cell_size.value_or(DefaultCellSize(spec.speed, spec.scenario.step_seconds));
  SKULK_ASSIGN_OR_RETURN(plan.grid, Grid::Covering(level.bounds(), cell_size, spec.grid_shift));
  SKULK_RETURN_IF_ERROR(SetSpeed(spec.speed, plan));
  if (plan.strategies.empty()) plan.strategies = {Strategy::kStandStill, Strategy::kOptimal};
  plan.crowds.rules = WithoutRepeats(spec.crowds.rules);
  if (plan.crowds.Count() > 0) SKULK_RETURN_IF_ERROR(CheckShortReach(plan, "crowds"));
  SKULK_RETURN_IF_ERROR(CheckWork(plan, budgets));

  SKULK_ASSIGN_OR_RETURN(plan.start_region, CompileRegion("starts.region", spec.starts.region,
                                                          level, budgets, context));
  SKULK_ASSIGN_OR_RETURN(plan.reachable_from,
                         FindStandingPoint("starts.reachable_from", spec.starts.reachable_from,
                                           plan.timeline.SceneAt(0)));
  plan.bytes = plan.timeline.Bytes() + BytesToRun(plan);
  SKULK_RETURN_IF_ERROR(CheckMemory(plan.bytes, budgets));
  return plan;
}

}  // namespace skulk
