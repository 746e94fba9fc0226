#include "core/analysis/survival.h"

#include "core/base/status.h"
#include "core/grid/sweep.h"

namespace skulk {
namespace {

bool FitsNarrowValues(int steps) { return steps <= UINT16_MAX; }

// A cell's value at a step is the first step at which its best hider is found.
template <typename Value>
absl::StatusOr<Survival> SweepBackwards(Board& board, ExposureSource exposure,
                                        const Context& context) {
  const Grid& grid = board.grid();
  const int steps = board.timeline().steps();
  const int64_t cell_count = board.cells().Count();
  Survival survival{board.cells(), SurvivalPlane(grid.Size()), SurvivalPlane(grid.Size()),
                    std::vector<int64_t>(steps)};
  Sweep<Value> sweep(board.cells(), board.offsets(), board.cells(), static_cast<Value>(steps));

  SKULK_RETURN_IF_ERROR(exposure([&](int step, const SparseCells& exposed) -> absl::Status {
    SKULK_ASSIGN_OR_RETURN(const Moves* moves, board.MovesBetween(step, step + 1, context));
    if (board.MovesChangeAfter(step)) sweep.ForgetMoves();
    sweep.StepBack(exposed, *moves, static_cast<Value>(step + 1));
    for (const auto& [tile, cells] : sweep.newly_hidden()) {
      cells.ForEach(grid.OriginOf(tile),
                    [&](Cell cell) { survival.standing_still[grid.IndexOf(cell)] = step + 1; });
    }
    survival.hidden_cells[step] = cell_count - Count(exposed);
    if (step == 0) survival.hidden_at_start.Remove(exposed);
    context.report_progress(static_cast<double>(steps - step) / steps);
    return absl::OkStatus();
  }));

  for (int row = 0; row < grid.height; ++row) {
    const Value* const values = sweep.Row(row);
    uint32_t* const optimal = &survival.optimal[grid.IndexOf({0, row})];
    uint32_t* const still = &survival.standing_still[grid.IndexOf({0, row})];
    for (int column = 0; column < grid.width; ++column) {
      optimal[column] = values[column];
      // A cell that was never exposed lasts to the end, as its optimal hider does.
      const uint32_t first_exposed = still[column] == 0 ? UINT32_MAX : still[column];
      still[column] = std::min(first_exposed, optimal[column]);
    }
  }
  return survival;
}

}  // namespace

absl::StatusOr<Survival> FindSurvival(Board& board, ExposureSource exposure,
                                      const Context& context) {
  return FitsNarrowValues(board.timeline().steps())
             ? SweepBackwards<uint16_t>(board, exposure, context)
             : SweepBackwards<uint32_t>(board, exposure, context);
}

absl::StatusOr<Survival> FindSurvival(Board& board, const Context& context) {
  const auto exposure = [&](Board::StepVisitor visit) {
    return board.VisitBackwards(0, board.timeline().steps() - 1, context, visit);
  };
  return FindSurvival(board, exposure, context);
}

int64_t SurvivalBytes(const Grid& grid, std::span<const Cell> offsets, int steps) {
  const int64_t sweep = FitsNarrowValues(steps) ? Sweep<uint16_t>::BytesFor(grid, offsets)
                                                : Sweep<uint32_t>::BytesFor(grid, offsets);
  return sweep + 2 * grid.Size() * int64_t{sizeof(uint32_t)} + steps * int64_t{4 * sizeof(int64_t)};
}

std::vector<uint32_t> SurvivorCurve(const SurvivalPlane& plane, int steps) {
  std::vector<uint32_t> with_survival(steps + 1);
  // Neighbours mostly agree, and counting runs spares a chain of dependent increments.
  for (auto run = plane.begin(); run != plane.end();) {
    const auto end = std::find_if(run, plane.end(), [&](uint32_t value) { return value != *run; });
    with_survival[*run] += end - run;
    run = end;
  }
  std::vector<uint32_t> curve(steps);
  uint32_t survivors = 0;
  for (int step = steps - 1; step >= 0; --step) curve[step] = survivors += with_survival[step + 1];
  return curve;
}

}  // namespace skulk
