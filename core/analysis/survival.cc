#include "core/analysis/survival.h"

#include "core/base/status.h"
#include "core/grid/sweep.h"

namespace skulk {
namespace {

bool FitsNarrowValues(int steps) { return steps <= UINT16_MAX; }

// A cell's value at a step is the first step at which its best hider is found.
template <typename Value>
class SweepOf final : public SurvivalSweep {
 public:
  explicit SweepOf(Board& board)
      : grid_(board.grid()),
        cell_count_(board.cells().Count()),
        survival_{board.cells(), SurvivalPlane(grid_.Size()), SurvivalPlane(grid_.Size()),
                  std::vector<int64_t>(board.timeline().steps())},
        sweep_(board, board.cells(), static_cast<Value>(board.timeline().steps())) {}

  absl::Status StepBack(int step, const SparseCells& exposed, const Context& context) override {
    SKULK_RETURN_IF_ERROR(sweep_.StepBack(step, exposed, static_cast<Value>(step + 1), context));
    for (const auto& [tile, cells] : sweep_.newly_hidden()) {
      cells.ForEach(grid_.OriginOf(tile),
                    [&](Cell cell) { survival_.standing_still[grid_.IndexOf(cell)] = step + 1; });
    }
    survival_.hidden_cells[step] = cell_count_ - Count(exposed);
    if (step == 0) survival_.hidden_at_start.Remove(exposed);
    context.report_progress(1 - step / static_cast<double>(survival_.hidden_cells.size()));
    return absl::OkStatus();
  }

  Survival Finish() override {
    for (int row = 0; row < grid_.height; ++row) {
      const Value* const values = sweep_.Row(row);
      uint32_t* const optimal = &survival_.optimal[grid_.IndexOf({0, row})];
      uint32_t* const still = &survival_.standing_still[grid_.IndexOf({0, row})];
      for (int column = 0, width = grid_.width; column < width; ++column) {
        optimal[column] = values[column];
        // A cell that was never exposed lasts to the end, as its optimal hider does.
        const uint32_t first_exposed = still[column] == 0 ? UINT32_MAX : still[column];
        still[column] = std::min(first_exposed, optimal[column]);
      }
    }
    return std::move(survival_);
  }

 private:
  Grid grid_;
  int64_t cell_count_;
  Survival survival_;
  Sweep<Value> sweep_;
};

}  // namespace

std::unique_ptr<SurvivalSweep> SurvivalSweep::Over(Board& board) {
  if (FitsNarrowValues(board.timeline().steps())) return std::make_unique<SweepOf<uint16_t>>(board);
  return std::make_unique<SweepOf<uint32_t>>(board);
}

absl::StatusOr<Survival> FindSurvival(Board& board, ExposureSource exposure,
                                      const Context& context) {
  const std::unique_ptr<SurvivalSweep> sweep = SurvivalSweep::Over(board);
  SKULK_RETURN_IF_ERROR(exposure([&](int step, const SparseCells& exposed) {
    return sweep->StepBack(step, exposed, context);
  }));
  return sweep->Finish();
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
