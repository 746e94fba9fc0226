// A map, thinned to as many square blocks of cells as a picture or a page can show.
#pragma once

#include <functional>
#include <span>

#include "core/grid/cell_map.h"
#include "core/grid/grid.h"
#include "server/report/sheet.h"

namespace skulk {

class Raster {
 public:
  // Which of a block's values stands for it, by magnitude, so that no small place of note drops
  // out.
  enum class Keep { kLargest, kSmallest };

  // Of the finite values, before thinning.
  struct Tally {
    int64_t count = 0;
    int64_t zeros = 0;
    double sum = 0;
    double largest_magnitude = 0;
  };

  // The side of the smallest blocks, in cells, of which the grid has at most so many across.
  static int BlockFor(const Grid& grid, int most_across);
  // The same, and at most so many in all.
  static int BlockFor(const Grid& grid, int most_across, int64_t most_blocks);
  // Thinning halves the width at worst, which would show in a small picture.
  static int BlocksAcross(const ImageStyle& style) { return std::max(style.width, 2048); }
  // An upper estimate, with the image.
  static int64_t Bytes(const ImageStyle& style);

  Raster(const Grid& grid, int block, Keep keep);

  // Takes a run of the map.
  void Add(int64_t first_index, std::span<const float> values);

  const Tally& tally() const { return tally_; }
  // In blocks, whose values are row by row.
  int width() const { return BlocksAlong(grid_.width, block_); }
  int height() const { return BlocksAlong(grid_.height, block_); }
  const CellMap& values() const { return values_; }
  // In the level: where the first block begins, and the side of each.
  Point Corner() const { return grid_.Centre({}) - Point{grid_.cell_size, grid_.cell_size} / 2; }
  double BlockSize() const { return grid_.cell_size * block_; }

  // A pixel for each block: `blank` where there is no value.
  Surface Image(const std::function<Colour(float)>& colour_of, Colour blank) const;

 private:
  static int BlocksAlong(int cells, int block) { return (cells + block - 1) / block; }
  void Count(float value);

  Grid grid_;
  int block_;
  Keep keep_;
  CellMap values_;
  Tally tally_;
};

}  // namespace skulk
