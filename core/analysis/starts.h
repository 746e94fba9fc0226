// Which cells count as starts, beyond being hidden at step 0.
#pragma once

#include <absl/status/statusor.h>

#include "core/grid/board.h"

namespace skulk {

// The centres in or on the floor of `region`.
CellSet CellsIn(const Level& region, const Grid& grid);

// The cells that legal moves reach from the cell nearest to `point`, with the switches as at step
// 0.
absl::StatusOr<CellSet> CellsReachableFrom(Point point, Board& board, const Context& context);

// The cells in parts of the floor that no observer could walk to, through doors that ever open.
CellSet SealedOffCells(const Board& board);

}  // namespace skulk
