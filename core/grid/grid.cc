#include "core/grid/grid.h"

#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {

absl::StatusOr<Grid> Grid::Covering(const Box& bounds, double cell_size) {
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

  const auto first_above = [&](double value) {
    auto index = static_cast<int64_t>(std::floor(value / cell_size)) - 1;
    while ((static_cast<double>(index) + 0.5) * cell_size <= value) ++index;
    return index;
  };
  Grid grid{cell_size, first_above(bounds.min.x), first_above(bounds.min.y)};
  grid.width =
      static_cast<int>(std::max<int64_t>(first_above(bounds.max.x) - grid.first_column, 1));
  grid.height = static_cast<int>(std::max<int64_t>(first_above(bounds.max.y) - grid.first_row, 1));
  if (grid.Size() > kMaxGridCells) return too_many(grid.width, grid.height);
  return grid;
}

std::optional<Cell> Grid::CellAt(Point point) const {
  const double column = std::floor(point.x / cell_size) - static_cast<double>(first_column);
  const double row = std::floor(point.y / cell_size) - static_cast<double>(first_row);
  if (column < 0 || column >= width || row < 0 || row >= height) return std::nullopt;
  return Cell{static_cast<int>(column), static_cast<int>(row)};
}

double Grid::Slack(Box bounds) const {
  bounds.Add(Centre({-1, -1}));
  bounds.Add(Centre({width, height}));
  return (1e-10 * bounds.Diagonal() + 1e-14 * bounds.Magnitude()) / cell_size;
}

}  // namespace skulk
