#include "server/report/raster.h"

namespace skulk {

int64_t Raster::Bytes(const ImageStyle& style) {
  return int64_t{sizeof(float) + sizeof(uint32_t)} * BlocksAcross(style) * BlocksAcross(style);
}

int Raster::BlockFor(const Grid& grid, int most_across) {
  return BlocksAlong(std::max(grid.width, grid.height), most_across);
}

int Raster::BlockFor(const Grid& grid, int most_across, int64_t most_blocks) {
  int block = BlockFor(grid, most_across);
  while (int64_t{BlocksAlong(grid.width, block)} * BlocksAlong(grid.height, block) > most_blocks) {
    ++block;
  }
  return block;
}

Raster::Raster(const Grid& grid, int block, Keep keep)
    : grid_(grid),
      block_(block),
      keep_(keep),
      values_(static_cast<size_t>(width()) * height(), kNoValue) {}

void Raster::Add(int64_t first_index, std::span<const float> values) {
  const size_t blocks_wide = width();
  Cell cell = grid_.CellOf(first_index);
  for (const float value : values) {
    if (!std::isnan(value)) {
      Count(value);
      float& kept = values_[cell.row / block_ * blocks_wide + cell.column / block_];
      const bool is_larger = std::abs(value) > std::abs(kept);
      if (std::isnan(kept) || is_larger == (keep_ == Keep::kLargest)) kept = value;
    }
    if (++cell.column == grid_.width) cell = {0, cell.row + 1};
  }
}

void Raster::Count(float value) {
  if (std::isinf(value)) return;
  ++tally_.count;
  tally_.zeros += value == 0;
  tally_.sum += value;
  tally_.largest_magnitude = std::max<double>(tally_.largest_magnitude, std::abs(value));
}

Surface Raster::Image(const std::function<Colour(float)>& colour_of, Colour blank) const {
  Surface image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width(), height()),
                cairo_surface_destroy);
  auto* pixels = reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(image.get()));
  if (pixels == nullptr) throw std::bad_alloc();
  for (size_t i = 0; i < values_.size(); ++i) {
    if (i > 0 && values_[i] == values_[i - 1]) {
      pixels[i] = pixels[i - 1];  // Most do, and blending is slow.
    } else {
      pixels[i] = (std::isnan(values_[i]) ? blank : colour_of(values_[i])).rgb;
    }
  }
  cairo_surface_mark_dirty(image.get());
  return image;
}

}  // namespace skulk
