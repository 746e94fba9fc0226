#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <vector>

#include "core/geometry/shapes.h"

namespace skulk {

// Tile (column, row) covers [column, column + 1] x [row, row + 1].
struct TileMask {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> is_set;  // Row by row.
};

// A polygon for each group of set tiles that share sides, with only its corners as points.
absl::StatusOr<std::vector<Polygon>> OutlineTiles(const TileMask& mask);

}  // namespace skulk
