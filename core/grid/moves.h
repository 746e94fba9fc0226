// Which straight moves between cells are legal.
#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <vector>

#include "core/base/context.h"
#include "core/grid/cell_set.h"

namespace skulk {

// The offsets no longer than `reach` that fit in the grid, shortest first: the first is staying.
// A reach of more than kMaxReachInCells is refused.
absl::StatusOr<std::vector<Cell>> MoveOffsets(const Grid& grid, double reach);

// In cells, along either axis.
inline int ReachOf(std::span<const Cell> offsets) {
  int reach = 0;
  for (const Cell offset : offsets) reach = std::max({reach, offset.column, offset.row});
  return reach;
}

// The share of `reach` that a run of such moves covers in its slowest direction.
double SlowestShare(double cell_size, double reach);

class Moves {
 public:
  explicit Moves(const Grid& grid) : legal_(grid.TileCount()) {}

  // A move between two of `cells` is legal unless it comes within `radius` of one of `barriers`.
  // Only moves near the barriers that `changed`, by coming or going, are worked out again.
  absl::Status Update(const CellSet& cells, std::span<const Cell> offsets,
                      std::span<const Segment> barriers, std::span<const Segment> changed,
                      double radius, const Context& context);

  // Per offset, the cells of a tile that may take it; null if barriers stop no move from the tile.
  // Says nothing of moves that begin or end outside the cells.
  const Tile* LegalFrom(int tile) const {
    return legal_[tile].empty() ? nullptr : legal_[tile].data();
  }

  bool IsLegal(const Grid& grid, Cell from, size_t offset) const {
    const Tile* legal = LegalFrom(grid.TileOf(from));
    return legal == nullptr || legal[offset].Contains(from);
  }

 private:
  std::vector<std::vector<Tile>> legal_;
};

}  // namespace skulk
