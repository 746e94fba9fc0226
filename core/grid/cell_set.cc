#include "core/grid/cell_set.h"

namespace skulk {

int64_t Count(const SparseCells& cells) {
  int64_t count = 0;
  for (const PlacedTile& tile : cells) count += tile.cells.Count();
  return count;
}

void CellSet::Add(int row, Span columns) {
  if (columns.IsEmpty()) return;
  for (int origin = columns.first / kTileWidth * kTileWidth; origin <= columns.last;
       origin += kTileWidth) {
    WordOf({origin, row}) |= Tile::BitsOf(columns, origin);
  }
}

void CellSet::Add(const SparseCells& cells) {
  for (const auto& [index, tile] : cells) tiles_[index] = tiles_[index] | tile;
}

void CellSet::Remove(const SparseCells& cells) {
  for (const auto& [index, tile] : cells) tiles_[index] = tiles_[index] - tile;
}

void CellSet::KeepOnly(const CellSet& other) {
  for (size_t i = 0; i < tiles_.size(); ++i) tiles_[i] = tiles_[i] & other.tiles_[i];
}

uint32_t CellSet::BitsFrom(Cell first) const {
  const int shift = first.column & (kTileWidth - 1);
  const auto word_at = [&](int column) -> uint64_t {
    const Cell cell = {column, first.row};
    return grid_.Holds(cell) ? tiles_[grid_.TileOf(cell)].rows[cell.row % kTileHeight] : 0;
  };
  const int origin = first.column - shift;
  return static_cast<uint32_t>((word_at(origin) | word_at(origin + kTileWidth) << 32) >> shift);
}

int64_t CellSet::Count() const {
  int64_t count = 0;
  for (const Tile& tile : tiles_) count += tile.Count();
  return count;
}

}  // namespace skulk
