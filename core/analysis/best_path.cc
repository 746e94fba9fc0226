#include "core/analysis/best_path.h"

#include "core/base/status.h"
#include "core/grid/sweep.h"

namespace skulk {
namespace {

// The cells that still lead to the goal are kept for every so many steps, and found again for the
// steps between. The square root makes the two lists equally long.
int CheckpointInterval(int survival) { return static_cast<int>(std::ceil(std::sqrt(survival))); }

// From `viable` at the step after `last`, finds the cells that are viable at each earlier step.
absl::Status SweepViable(Board& board, int first, int last, CellSet viable, const Context& context,
                         absl::FunctionRef<void(int step, const CellSet&)> keep) {
  Sweep<uint16_t> sweep(board, viable, 1);
  return board.VisitBackwards(first, last, context,
                              [&](int step, const SparseCells& exposed) -> absl::Status {
                                SKULK_RETURN_IF_ERROR(sweep.StepBack(step, exposed, 0, context));
                                sweep.UpdateNonZero(viable);
                                keep(step, viable);
                                return absl::OkStatus();
                              });
}

absl::StatusOr<Cell> NextCell(Board& board, int step, Cell from, const CellSet& viable_next,
                              const Context& context) {
  SKULK_ASSIGN_OR_RETURN(const Moves* moves, board.MovesBetween(step, step + 1, context));
  for (size_t i = 0; i < board.offsets().size(); ++i) {
    const Cell to = from + board.offsets()[i];
    if (viable_next.Contains(to) && moves->IsLegal(board.grid(), from, i)) return to;
  }
  return FailedPrecondition(
      "no path lasts as long as the stored analysis says; run the analysis again");
}

}  // namespace

absl::StatusOr<std::vector<Cell>> FindBestPath(const SightMap& map, const AnalysisPlan& plan,
                                               Cell start, int survival, const Context& context) {
  SKULK_ASSIGN_OR_RETURN(
      Board board, Board::Create(map, plan.timeline, plan.grid, plan.offsets, plan.body, context));
  const int interval = CheckpointInterval(survival);

  // Both are stacks, with the earliest step on top. Once the goal is met, any cell will do.
  std::vector<CellSet> checkpoints = {board.cells()};
  std::vector<CellSet> stretch;
  SKULK_RETURN_IF_ERROR(SweepViable(board, 1 + interval, survival - 1, board.cells(), context,
                                    [&](int step, const CellSet& viable) {
                                      if ((step - 1) % interval == 0) checkpoints.push_back(viable);
                                    }));
  std::vector<Cell> path = {start};
  for (int step = 1; step < survival; ++step) {
    if (stretch.empty()) {
      SKULK_RETURN_IF_ERROR(
          SweepViable(board, step, std::min(step + interval, survival) - 1, checkpoints.back(),
                      context, [&](int, const CellSet& viable) { stretch.push_back(viable); }));
      checkpoints.pop_back();
    }
    SKULK_ASSIGN_OR_RETURN(const Cell next,
                           NextCell(board, step - 1, path.back(), stretch.back(), context));
    path.push_back(next);
    stretch.pop_back();
  }
  return path;
}

int64_t BestPathBytes(const AnalysisPlan& plan, int survival) {
  const int64_t sets = 2 * CheckpointInterval(survival) + 2;
  return plan.timeline.Bytes() + Board::BytesFor(plan.timeline, plan.grid, plan.offsets.size()) +
         Sweep<uint16_t>::BytesFor(plan.grid, plan.offsets) +
         sets * plan.grid.TileCount() * int64_t{sizeof(Tile)};
}

}  // namespace skulk
