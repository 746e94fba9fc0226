// A map, thinned to about as many cells across as a picture can show.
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

  // Thinning halves the width at worst, which would show in a small picture.
  static int BlocksAcross(const ImageStyle& style) { return std::max(style.width, 2048); }
  // An upper estimate, with the image.
  static int64_t Bytes(const ImageStyle& style);

  Raster(const Grid& grid, int most_blocks_across, Keep keep);

  // Takes a run of the map.
  void Add(int64_t first_index, std::span<const float> values);

  const Tally& tally() const { return tally_; }
  // In the level: where the first block begins, and the side of each.
  Point Corner() const { return grid_.Centre({}) - Point{grid_.cell_size, grid_.cell_size} / 2; }
  double BlockSize() const { return grid_.cell_size * stride_; }

  // A pixel for each block: `blank` where there is no value.
  Surface Image(const std::function<Colour(float)>& colour_of, Colour blank) const;

 private:
  int Blocks(int cells) const { return (cells + stride_ - 1) / stride_; }
  void Count(float value);

  Grid grid_;
  int stride_;
  Keep keep_;
  CellMap values_;
  Tally tally_;
};

}  // namespace skulk
