// Dynamic programming backwards in time, as in a Sweep, for values that moves change.
#pragma once

#include <vector>

#include "core/base/status.h"
#include "core/grid/board.h"

namespace skulk {

// Each hidden cell takes the best, which is the largest, of what its moves lead to. A Rule has:
//   uint64_t AtEnd();                        the value past the last step
//   uint64_t Cornered(int step);             that of a hider with no move, and the least of any
//   uint64_t Before(uint64_t, size_t move);  a value as it is one move earlier, never larger, and
//                                            the same for staying
// Values then only grow while a cell stays hidden, so just the changes need to be passed on.
template <typename Rule>
class Relaxation {
 public:
  struct Change {
    Cell cell;
    uint32_t move;  // The offset that it takes at this step. A cell that does not change stays.
    uint64_t value;
  };

  Relaxation(Board& board, Rule rule)
      : board_(board),
        grid_(board.grid()),
        rule_(std::move(rule)),
        reach_(ReachOf(board.offsets())),
        values_(PlacesFor(grid_, board.offsets()), kBarred),
        change_at_(values_.size(), kUnchanged),
        exposed_(grid_) {
    for (const Cell offset : board.offsets()) shifts_.push_back(PlaceOf(offset) - PlaceOf({}));
    board.cells().ForEach([&](Cell cell) { values_[PlaceOf(cell)] = rule_.AtEnd(); });
  }

  static int64_t BytesFor(const Grid& grid, std::span<const Cell> offsets) {
    return PlacesFor(grid, offsets) * int64_t{3 * sizeof(uint32_t) + 3 * sizeof(Change)};
  }

  // Runs once, from the last step back to `first`.
  using Visitor = absl::FunctionRef<void(int step, std::span<const Change>)>;
  absl::Status Run(int first, const Context& context, Visitor visit) {
    const int steps = board_.timeline().steps();
    return board_.VisitBackwards(
        first, steps - 1, context, [&](int step, const SparseCells& exposed) -> absl::Status {
          SKULK_ASSIGN_OR_RETURN(const Moves* moves, board_.MovesBetween(step, step + 1, context));
          SKULK_RETURN_IF_ERROR(StepBack(step, exposed, *moves, context));
          visit(step, changes_);
          context.report_progress(static_cast<double>(steps - step) / (steps - first));
          return absl::OkStatus();
        });
  }

  // At that first step. Nothing if the cell is not hidden.
  std::optional<uint64_t> ValueOf(Cell cell) const {
    const uint64_t value = values_[PlaceOf(cell)];
    return value == kBarred ? std::nullopt : std::optional(value);
  }

 private:
  // As the largest value, it is never improved on.
  static constexpr uint64_t kBarred = UINT64_MAX;
  static constexpr uint32_t kUnchanged = UINT32_MAX;

  static int64_t PlacesFor(const Grid& grid, std::span<const Cell> offsets) {
    const int64_t border = 2 * ReachOf(offsets);
    return (grid.width + border) * (grid.height + border);
  }
  int64_t PlaceOf(Cell cell) const {
    return int64_t{cell.row + reach_} * (grid_.width + 2 * reach_) + cell.column + reach_;
  }

  absl::Status StepBack(int step, const SparseCells& exposed, const Moves& moves,
                        const Context& context) {
    std::swap(changes_, later_changes_);
    changes_.clear();
    CellSet now(grid_);
    now.Add(exposed);
    const bool looks_afresh = board_.MovesChangeAfter(step);
    for (int tile = 0; tile < grid_.TileCount(); ++tile) {
      const Tile fresh = (looks_afresh ? board_.cells()[tile] : exposed_[tile]) - now[tile];
      if (fresh.IsEmpty()) continue;
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      fresh.ForEach(grid_.OriginOf(tile),
                    [&](Cell cell) { changes_.push_back(BestMove(cell, step, moves)); });
    }
    for (const auto& [tile, cells] : exposed) {
      (cells - exposed_[tile]).ForEach(grid_.OriginOf(tile), [&](Cell cell) {
        values_[PlaceOf(cell)] = kBarred;
      });
    }
    exposed_ = std::move(now);
    for (size_t i = 0; i < changes_.size(); ++i) {
      values_[PlaceOf(changes_[i].cell)] = changes_[i].value;
      change_at_[PlaceOf(changes_[i].cell)] = i;
    }
    for (size_t i = 0; i < later_changes_.size() && !looks_afresh; ++i) {
      if (i % 256 == 0) SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      PassOn(later_changes_[i], moves);
    }
    for (const Change& change : changes_) change_at_[PlaceOf(change.cell)] = kUnchanged;
    return absl::OkStatus();
  }

  Change BestMove(Cell cell, int step, const Moves& moves) const {
    Change best = {cell, 0, rule_.Cornered(step)};
    const uint64_t* const here = &values_[PlaceOf(cell)];
    for (uint32_t move = 0; move < shifts_.size(); ++move) {
      if (here[shifts_[move]] == kBarred) continue;
      const uint64_t value = rule_.Before(here[shifts_[move]], move);
      if (value > best.value && moves.IsLegal(grid_, cell, move)) best = {cell, move, value};
    }
    return best;
  }

  void PassOn(const Change& later, const Moves& moves) {
    const int64_t end = PlaceOf(later.cell);
    for (uint32_t move = 1; move < shifts_.size(); ++move) {
      const int64_t place = end - shifts_[move];
      const uint64_t value = rule_.Before(later.value, move);
      if (value <= values_[place]) continue;
      const Cell cell = later.cell - board_.offsets()[move];
      if (!moves.IsLegal(grid_, cell, move)) continue;
      if (change_at_[place] == kUnchanged) {
        change_at_[place] = changes_.size();
        changes_.emplace_back();
      }
      values_[place] = value;
      changes_[change_at_[place]] = {cell, move, value};
    }
  }

  Board& board_;
  Grid grid_;
  Rule rule_;
  int reach_;
  std::vector<int64_t> shifts_;  // By move.
  std::vector<uint64_t> values_;
  std::vector<uint32_t> change_at_;
  CellSet exposed_;
  std::vector<Change> changes_;
  std::vector<Change> later_changes_;
};

}  // namespace skulk
