#include "core/analysis/analysis.h"

#include "core/analysis/starts.h"
#include "core/base/status.h"

namespace skulk {
namespace {

using Code = AnalysisWarning::Code;

absl::StatusOr<CellSet> ChooseStarts(const AnalysisPlan& plan, Board& board, CellSet hidden,
                                     const Context& context) {
  if (plan.start_region) hidden.KeepOnly(CellsIn(*plan.start_region, plan.grid));
  if (plan.reachable_from) {
    SKULK_ASSIGN_OR_RETURN(const CellSet reachable,
                           CellsReachableFrom(*plan.reachable_from, board, context));
    hidden.KeepOnly(reachable);
  }
  return hidden;
}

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

}  // namespace

absl::StatusOr<AnalysisResult> RunAnalysis(const SightMap& map, const AnalysisPlan& plan,
                                           const Context& context) {
  SKULK_ASSIGN_OR_RETURN(
      Board board, Board::Create(map, plan.timeline, plan.grid, plan.offsets, plan.body, context));
  SKULK_ASSIGN_OR_RETURN(Survival survival, FindSurvival(board, context));
  SKULK_ASSIGN_OR_RETURN(const CellSet starts,
                         ChooseStarts(plan, board, survival.hidden_at_start, context));
  for (int tile = 0; tile < plan.grid.TileCount(); ++tile) {
    (survival.hidden_at_start[tile] - starts[tile])
        .ForEach(plan.grid.OriginOf(tile), [&](Cell cell) {
          survival.standing_still[plan.grid.IndexOf(cell)] = 0;
          survival.optimal[plan.grid.IndexOf(cell)] = 0;
        });
  }

  AnalysisResult result{.cells = board.cells().Count(),
                        .starts = starts.Count(),
                        .hidden_cells = std::move(survival.hidden_cells),
                        .warnings = WarningsFor(plan, board, starts)};
  for (const Strategy strategy : plan.strategies) {
    SurvivalPlane& plane =
        strategy == Strategy::kOptimal ? survival.optimal : survival.standing_still;
    result.outcomes.push_back(
        {strategy, SurvivorCurve(plane, plan.timeline.steps()), std::move(plane)});
  }
  return result;
}

}  // namespace skulk
