#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <optional>

#include "core/geometry/shapes.h"

namespace skulk {

// Cells are handled a tile at a time. A tile's row is one word of bits, or one widest vector.
inline constexpr int kTileWidth = 32;
inline constexpr int kTileHeight = 8;

// A place in a Grid, or the offset between two.
struct Cell {
  int column = 0;
  int row = 0;

  friend bool operator==(const Cell&, const Cell&) = default;
};

inline Cell operator+(Cell a, Cell b) { return {a.column + b.column, a.row + b.row}; }
inline Cell operator-(Cell a, Cell b) { return {a.column - b.column, a.row - b.row}; }
inline int64_t SquaredLength(Cell a) {
  return int64_t{a.column} * a.column + int64_t{a.row} * a.row;
}

// Columns or rows from `first` to `last`, both included.
struct Span {
  int first = 0;
  int last = -1;

  bool IsEmpty() const { return first > last; }
};

// A window on the endless grid whose cell (i, j) is centred at ((i + 0.5)h, (j + 0.5)h), but for
// the shift.
struct Grid {
  double cell_size = 1;
  int64_t first_column = 0;
  int64_t first_row = 0;
  int width = 0;
  int height = 0;
  Point shift;  // In cells.

  // The smallest window with every centre that is inside `bounds`, and at least one.
  static absl::StatusOr<Grid> Covering(const Box& bounds, double cell_size, Point shift = {});

  Point Centre(Cell cell) const {
    return {(static_cast<double>(first_column + cell.column) + 0.5 + shift.x) * cell_size,
            (static_cast<double>(first_row + cell.row) + 0.5 + shift.y) * cell_size};
  }
  // In the coordinates where each centre is at its column and row. Rounded.
  Point InCells(Point point) const {
    return {point.x / cell_size - (static_cast<double>(first_column) + 0.5 + shift.x),
            point.y / cell_size - (static_cast<double>(first_row) + 0.5 + shift.y)};
  }
  std::optional<Cell> CellAt(Point point) const;

  bool Holds(Cell cell) const {
    return cell.column >= 0 && cell.column < width && cell.row >= 0 && cell.row < height;
  }
  int64_t Size() const { return int64_t{width} * height; }
  // Row by row.
  int64_t IndexOf(Cell cell) const { return int64_t{cell.row} * width + cell.column; }
  Cell CellOf(int64_t index) const {
    return {static_cast<int>(index % width), static_cast<int>(index / width)};
  }

  int TilesWide() const { return (width + kTileWidth - 1) / kTileWidth; }
  int TilesHigh() const { return (height + kTileHeight - 1) / kTileHeight; }
  int TileCount() const { return TilesWide() * TilesHigh(); }
  int TileOf(Cell cell) const {
    return cell.row / kTileHeight * TilesWide() + cell.column / kTileWidth;
  }
  Cell OriginOf(int tile) const {
    return {tile % TilesWide() * kTileWidth, tile / TilesWide() * kTileHeight};
  }

  // Those above `low` and not above `high`, which are in cells.
  Span ColumnsBetween(double low, double high) const { return Between(low, high, width); }
  Span RowsBetween(double low, double high) const { return Between(low, high, height); }

  // In cells, far more than rounding can move a point of a shape within `bounds` or the window.
  double Slack(Box bounds = {}) const;

 private:
  static Span Between(double low, double high, int count) {
    // Truncation floors what is not negative, and is much faster than std::floor without SSE4.
    const auto count_up_to = [count](double value) {
      return static_cast<int>(std::min(std::max(value + 1, 0.0), static_cast<double>(count)));
    };
    return {count_up_to(low), count_up_to(high) - 1};
  }
};

}  // namespace skulk
