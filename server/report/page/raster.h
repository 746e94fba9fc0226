#pragma once

#include <span>

#include "core/grid/cell_map.h"
#include "core/grid/grid.h"
#include "server/report/page/document.h"

namespace skulk::page {

// A map of a grid's cells, in square blocks large enough that it fits in a page.
class Raster {
 public:
  // Which of a block's values stands for it.
  enum class Keep { kLeast, kGreatest };

  // The side of the smallest blocks, in cells, of which the grid has at most so many.
  static int BlockFor(const Grid& grid, int64_t most_blocks);

  Raster(const Grid& grid, int block, Keep keep);

  // A run of the grid's places, row by row. None may be negative.
  void Add(int64_t first_index, std::span<const float> values);

  // As RasterData in web/kit/types.js. Whole numbers stay exact, and others keep four digits of the
  // largest.
  Json Embed(Document& document) const;

 private:
  Grid grid_;
  int block_;
  Keep keep_;
  int width_;
  int height_;
  CellMap values_;
};

}  // namespace skulk::page
