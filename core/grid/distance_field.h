#pragma once

#include <vector>

#include "core/grid/cell_set.h"

namespace skulk {

// The straight distance from each place of a grid to the nearest of some cells, exactly.
class DistanceField {
 public:
  // There must be at least one.
  explicit DistanceField(const CellSet& cells);

  // In cells.
  int64_t SquaredAt(Cell cell) const { return squares_[grid_.IndexOf(cell)]; }

 private:
  Grid grid_;
  std::vector<int64_t> squares_;
};

}  // namespace skulk
