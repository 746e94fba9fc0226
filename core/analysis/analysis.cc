#include "core/analysis/analysis.h"

#include "core/analysis/simulation.h"
#include "core/analysis/starts.h"
#include "core/base/status.h"

namespace skulk {
namespace {

using Code = AnalysisWarning::Code;

std::vector<AnalysisWarning> WarningsFor(const AnalysisPlan& plan, const Board& board,
                                         const CellSet& starts) {
  std::vector<AnalysisWarning> warnings;
  if (const double share = SlowestShare(plan.grid.cell_size, plan.reach); share < 0.8) {
    warnings.push_back(
        {Code::kCoarseGrid,
         fmt::format("cells of {:g} cost a hider {:.0f}% of its speed in the slowest direction; "
                     "use about {:.3g}, a third of its reach",
                     plan.grid.cell_size, 100 * (1 - share), plan.reach / 3)});
  }
  if (board.cells().Count() == 0) {
    warnings.push_back(
        {Code::kNoStarts, "the hider fits on no cell; use smaller cells or a smaller radius"});
  } else if (starts.Count() == 0) {
    warnings.push_back(
        {Code::kNoStarts, plan.reachable_from
                              ? "the hider does not fit at the point to be reached from, or "
                                "reaches no cell asked about that is hidden at step 0"
                              : "none of the cells asked about is hidden at step 0"});
  } else if (!plan.reachable_from) {
    CellSet sealed = SealedOffCells(board);
    sealed.KeepOnly(starts);
    if (sealed.Count() > 0) {
      warnings.push_back(
          {Code::kSealedOff,
           fmt::format("{} of the {} starts are on floor that is sealed off from the patrol; limit "
                       "the starts to what is reachable from a point to leave them out",
                       sealed.Count(), starts.Count())});
    }
  }
  return warnings;
}

absl::StatusOr<Outcome> Play(const SightMap& map, const AnalysisPlan& plan, Strategy strategy,
                             const CellSet& starts, const TableSource& tables,
                             const Context& context) {
  std::vector<Point> places;
  starts.ForEach([&](Cell cell) { places.push_back(plan.grid.Centre(cell)); });
  SKULK_ASSIGN_OR_RETURN(const std::vector<Fate> fates,
                         Simulate(map, plan, strategy, places, tables, context));
  Outcome outcome{.strategy = strategy, .survival = SurvivalPlane(plan.grid.Size())};
  double mean_distance = 0;
  auto fate = fates.begin();
  starts.ForEach([&](Cell cell) {
    outcome.survival[plan.grid.IndexOf(cell)] = fate->survival;
    mean_distance += (fate++)->walked / static_cast<double>(fates.size());
  });
  outcome.mean_distance = mean_distance;
  return outcome;
}

}  // namespace

int64_t StagesAfterSweep(const AnalysisPlan& plan) {
  return std::ranges::count_if(plan.strategies, IsReactive) + (plan.crowds.Count() > 0 ? 1 : 0);
}

int64_t StagesOf(std::span<const AnalysisPlan> plans) {
  int64_t stages = 0;
  for (const AnalysisPlan& plan : plans) stages += 1 + StagesAfterSweep(plan);
  return stages;
}

absl::StatusOr<AnalysisResult> RunAnalysis(const SightMap& map, const AnalysisPlan& plan,
                                           const TableSource& tables, const Context& context) {
  SKULK_ASSIGN_OR_RETURN(
      Board board, Board::Create(map, plan.timeline, plan.grid, plan.offsets, plan.body, context));
  const int64_t later_stages = StagesAfterSweep(plan);
  Stages stages(context, 1 + later_stages);
  SKULK_ASSIGN_OR_RETURN(Survival survival, FindSurvival(board, stages.Next()));
  return FinishAnalysis(map, plan, board, std::move(survival), tables, stages.Next(later_stages));
}

absl::StatusOr<AnalysisResult> FinishAnalysis(const SightMap& map, const AnalysisPlan& plan,
                                              Board& board, Survival survival,
                                              const TableSource& tables, const Context& context) {
  Stages stages(context, StagesAfterSweep(plan));
  SKULK_RETURN_IF_ERROR(KeepStarts(plan, board, survival, context));
  const CellSet& starts = survival.hidden_at_start;

  AnalysisResult result{.cells = board.cells().Count(),
                        .starts = starts.Count(),
                        .hidden_cells = std::move(survival.hidden_cells),
                        .warnings = WarningsFor(plan, board, starts)};
  const auto steps = static_cast<uint32_t>(plan.timeline.steps());
  const int64_t safe_anyway = std::ranges::count(survival.standing_still, steps);
  const int64_t can_be_rescued = std::ranges::count(survival.optimal, steps) - safe_anyway;
  for (const Strategy strategy : plan.strategies) {
    Outcome outcome{.strategy = strategy};
    if (IsReactive(strategy)) {
      SKULK_ASSIGN_OR_RETURN(outcome, Play(map, plan, strategy, starts, tables, stages.Next()));
    } else {
      outcome.survival =
          std::move(strategy == Strategy::kOptimal ? survival.optimal : survival.standing_still);
    }
    outcome.survivors = SurvivorCurve(outcome.survival, plan.timeline.steps());
    if (can_be_rescued > 0) {
      outcome.rescue_share = static_cast<double>(outcome.survivors.back() - safe_anyway) /
                             static_cast<double>(can_be_rescued);
    }
    result.outcomes.push_back(std::move(outcome));
  }
  if (plan.crowds.Count() > 0) {
    SKULK_ASSIGN_OR_RETURN(result.crowds, StudyCrowds(plan.crowds, board, starts, stages.Next()));
  }
  return result;
}

}  // namespace skulk
