// Dynamic programming over cells and steps, backwards in time, with no graph built.
#pragma once

#include <absl/functional/function_ref.h>
#include <hwy/aligned_allocator.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/grid/board.h"
#include "core/grid/sweep_kernel.h"

namespace skulk {

// A plane of small integers, one for each cell. With the step of capture as the value, most of the
// plane stays as it is from step to step, so only tiles near a change are computed.
template <typename Value>
class Sweep {
 public:
  // The plane starts as `value` on `initial` and zero elsewhere. The board must outlive the sweep.
  Sweep(Board& board, const CellSet& initial, Value value);

  // Exposed cells become zero. Each other takes the largest value one move away, and at least
  // `least`, which must not exceed that of the call before, nor the starting value.
  absl::Status StepBack(int step, const SparseCells& exposed, Value least, const Context& context);

  const Value* Row(int row) const { return &later_[PlaceOf({0, row})]; }

  // The cells that were exposed at the call before the last, and hidden at the last.
  const SparseCells& newly_hidden() const { return newly_hidden_; }

  // The cells whose values the last step changed, with their new values.
  void ForEachChange(absl::FunctionRef<void(Cell, Value)> visit) const;

  // Brings up to date a set of the cells that are not zero, if it was so before the last step.
  void UpdateNonZero(CellSet& non_zero) const;

  static int64_t BytesFor(const Grid& grid, std::span<const Cell> offsets);

 private:
  struct Shape {
    Shape(const Grid& grid, std::span<const Cell> offsets);

    int reach;
    ptrdiff_t stride;
    ptrdiff_t origin;
    ptrdiff_t size;
  };

  ptrdiff_t PlaceOf(Cell cell) const {
    return shape_.origin + cell.row * shape_.stride + cell.column;
  }
  void MarkStale(int tile) { stale_[tile / 64] |= uint64_t{1} << tile % 64; }
  void MarkAllStale();
  void Expose(const SparseCells& exposed);
  void CollectTasks(const Moves& moves);
  void MarkNearChanges();

  Board& board_;
  const CellSet& cells_;
  Grid grid_;
  Shape shape_;
  std::vector<ptrdiff_t> offsets_;
  // The two planes agree on every tile that is not stale.
  hwy::AlignedFreeUniquePtr<Value[]> later_;
  hwy::AlignedFreeUniquePtr<Value[]> earlier_;
  CellSet hidden_;
  SparseCells exposed_;
  SparseCells newly_hidden_;
  std::vector<uint64_t> stale_;  // A bit for each tile.
  std::vector<TileTask> tasks_;
  std::vector<Cell> task_origins_;
};

extern template class Sweep<uint16_t>;
extern template class Sweep<uint32_t>;

}  // namespace skulk
