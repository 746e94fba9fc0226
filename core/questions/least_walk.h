// The least walking that a hider's longest survival takes. Each move's length is rounded to
// 1/32,768 of a cell.
#pragma once

#include "core/analysis/survival.h"
#include "core/grid/cell_map.h"

namespace skulk {

struct LeastWalks {
  SurvivalPlane survival;
  CellMap walks;
};

// For every cell that is hidden at step 0.
absl::StatusOr<LeastWalks> FindLeastWalks(Board& board, const Context& context);

// The cell at each step for which the hider is hidden. It moves as late as it can. With room for
// fewer moves than all cells make together, it takes more than one pass.
inline constexpr int64_t kRememberedMoves = 8'000'000;
absl::StatusOr<std::vector<Cell>> FindLeastWalkFrom(Cell start, Board& board,
                                                    const Context& context,
                                                    int64_t remembered_moves = kRememberedMoves);

// An upper estimate for either, beyond the board's.
int64_t LeastWalkBytes(const Grid& grid, std::span<const Cell> offsets);

}  // namespace skulk
