#pragma once

#include "core/grid/grid.h"

namespace skulk {

// Row by row, each cell whose centre is within `limit` of the point, with its distance.
template <typename Visit>
void ForEachCellNear(Point point, double limit, const Grid& grid, Visit visit) {
  const Point centre = grid.InCells(point);
  const double cells = limit / grid.cell_size + 1;
  const Span rows = grid.RowsBetween(centre.y - cells, centre.y + cells);
  const Span columns = grid.ColumnsBetween(centre.x - cells, centre.x + cells);
  for (int row = rows.first; row <= rows.last; ++row) {
    for (int column = columns.first; column <= columns.last; ++column) {
      const double distance = Distance(point, grid.Centre({column, row}));
      if (distance <= limit) visit(Cell{column, row}, distance);
    }
  }
}

}  // namespace skulk
