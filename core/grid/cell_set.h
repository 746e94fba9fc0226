// Sets of cells, one bit each.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/grid/grid.h"

namespace skulk {

// Bit c of row r is the cell c columns and r rows from the tile's origin.
struct Tile {
  std::array<uint32_t, kTileHeight> rows = {};

  static Tile Full() {
    Tile tile;
    tile.rows.fill(~uint32_t{0});
    return tile;
  }
  static uint32_t BitOf(Cell cell) { return uint32_t{1} << cell.column % kTileWidth; }
  // The bits of a span's columns in the tile that starts at `origin`. The two must overlap.
  static uint32_t BitsOf(Span columns, int origin) {
    return (~uint32_t{0} << std::max(columns.first - origin, 0)) &
           (~uint32_t{0} >> std::max(origin + kTileWidth - 1 - columns.last, 0));
  }

  // Any cell of the grid names the one at its place within a tile.
  bool Contains(Cell cell) const { return rows[cell.row % kTileHeight] & BitOf(cell); }

  bool IsEmpty() const {
    uint32_t any = 0;
    for (const uint32_t row : rows) any |= row;
    return any == 0;
  }

  int Count() const {
    int count = 0;
    for (int row = 0; row < kTileHeight; row += 2) {
      count += std::popcount(rows[row] | uint64_t{rows[row + 1]} << 32);
    }
    return count;
  }

  template <typename Visit>
  void ForEach(Cell origin, Visit visit) const {
    for (int row = 0; row < kTileHeight; ++row) {
      for (uint32_t bits = rows[row]; bits != 0; bits &= bits - 1) {
        visit(origin + Cell{std::countr_zero(bits), row});
      }
    }
  }

  friend bool operator==(const Tile&, const Tile&) = default;
  friend Tile operator&(Tile a, const Tile& b) {
    for (int row = 0; row < kTileHeight; ++row) a.rows[row] &= b.rows[row];
    return a;
  }
  friend Tile operator|(Tile a, const Tile& b) {
    for (int row = 0; row < kTileHeight; ++row) a.rows[row] |= b.rows[row];
    return a;
  }
  friend Tile operator-(Tile a, const Tile& b) {
    for (int row = 0; row < kTileHeight; ++row) a.rows[row] &= ~b.rows[row];
    return a;
  }
};

struct PlacedTile {
  int index = 0;
  Tile cells;
};

// The tiles that are not empty, in order.
using SparseCells = std::vector<PlacedTile>;

int64_t Count(const SparseCells& cells);

class CellSet {
 public:
  explicit CellSet(const Grid& grid) : grid_(grid), tiles_(grid.TileCount()) {}

  const Grid& grid() const { return grid_; }
  Tile& operator[](int tile) { return tiles_[tile]; }
  const Tile& operator[](int tile) const { return tiles_[tile]; }

  // False off the grid.
  bool Contains(Cell cell) const {
    return grid_.Holds(cell) && tiles_[grid_.TileOf(cell)].Contains(cell);
  }
  uint32_t& WordOf(Cell cell) { return tiles_[grid_.TileOf(cell)].rows[cell.row % kTileHeight]; }
  void Add(Cell cell) { WordOf(cell) |= Tile::BitOf(cell); }
  void Add(int row, Span columns);
  void Add(const SparseCells& cells);
  void Remove(Cell cell) { WordOf(cell) &= ~Tile::BitOf(cell); }
  void Remove(const SparseCells& cells);
  void KeepOnly(const CellSet& other);

  // The 32 cells from `first` along its row, which may lie partly or wholly off the grid.
  uint32_t BitsFrom(Cell first) const;
  int64_t Count() const;

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (int tile = 0; tile < grid_.TileCount(); ++tile) {
      tiles_[tile].ForEach(grid_.OriginOf(tile), visit);
    }
  }

 private:
  Grid grid_;
  std::vector<Tile> tiles_;
};

}  // namespace skulk
