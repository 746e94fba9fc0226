#include "core/grid/grid.h"

#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {

absl::StatusOr<Grid> Grid::Covering(const Box& bounds, double cell_size, Point shift) {
  const auto is_share = [](double value) { return value >= 0 && value < 1; };
  if (!is_share(shift.x) || !is_share(shift.y)) {
    return InvalidArgument("grid_shift: got {}; give shares of a cell, from 0 to less than 1",
                           ToString(shift));
  }
  SKULK_RETURN_IF_ERROR(CheckPositive("cell_size", cell_size));
  const auto too_many = [&](double columns, double rows) {
    return TooLarge(
        "cell_size: {} makes a grid of {:.10g} x {:.10g} cells, and the limit is {}; give a larger "
        "size",
        cell_size, columns, rows, kMaxGridCells);
  };
  const double columns = std::ceil(bounds.Width() / cell_size);
  const double rows = std::ceil(bounds.Height() / cell_size);
  if (columns * rows > 2 * kMaxGridCells) return too_many(columns, rows);
  if (bounds.Magnitude() / cell_size > 1e11) {
    return InvalidArgument(
        "cell_size: {} is too fine for doubles this far from the origin; give a larger size, or "
        "move the level",
        cell_size);
  }

  const auto first_above = [&](double value, double shifted) {
    auto index = static_cast<int64_t>(std::floor(value / cell_size)) - 2;
    while ((static_cast<double>(index) + 0.5 + shifted) * cell_size <= value) ++index;
    return index;
  };
  const auto count_from = [&](int64_t first, double value, double shifted) {
    return static_cast<int>(std::max<int64_t>(first_above(value, shifted) - first, 1));
  };
  Grid grid{cell_size, first_above(bounds.min.x, shift.x), first_above(bounds.min.y, shift.y)};
  grid.width = count_from(grid.first_column, bounds.max.x, shift.x);
  grid.height = count_from(grid.first_row, bounds.max.y, shift.y);
  grid.shift = shift;
  if (grid.Size() > kMaxGridCells) return too_many(grid.width, grid.height);
  return grid;
}

std::optional<Cell> Grid::CellAt(Point point) const {
  const double column =
      std::floor(point.x / cell_size - shift.x) - static_cast<double>(first_column);
  const double row = std::floor(point.y / cell_size - shift.y) - static_cast<double>(first_row);
  if (column < 0 || column >= width || row < 0 || row >= height) return std::nullopt;
  return Cell{static_cast<int>(column), static_cast<int>(row)};
}

double Grid::Slack(Box bounds) const {
  bounds.Add(Centre({-1, -1}));
  bounds.Add(Centre({width, height}));
  return (1e-10 * bounds.Diagonal() + 1e-14 * bounds.Magnitude()) / cell_size;
}

}  // namespace skulk
