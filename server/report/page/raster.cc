#include "server/report/page/raster.h"

namespace skulk::page {
namespace {

// Every browser's canvas can be so wide.
constexpr int kLongestSide = 8192;
constexpr float kLargestExact = 1 << 20;

// The codes that come before those of the values.
constexpr int32_t kNothing = 0;
constexpr int32_t kInfinite = 1;
constexpr int32_t kZero = 2;

int BlocksAcross(int cells, int block) { return (cells + block - 1) / block; }

double QuantumOf(std::span<const float> values) {
  float largest = 0;
  bool are_whole = true;
  for (const float value : values) {
    if (!std::isfinite(value)) continue;
    largest = std::max(largest, value);
    are_whole = are_whole && value == std::floor(value);
  }
  if (are_whole && largest <= kLargestExact) return 1;
  return std::pow(10.0, std::floor(std::log10(largest)) - 3);
}

}  // namespace

int Raster::BlockFor(const Grid& grid, int64_t most_blocks) {
  int block = BlocksAcross(std::max(grid.width, grid.height), kLongestSide);
  while (int64_t{BlocksAcross(grid.width, block)} * BlocksAcross(grid.height, block) >
         most_blocks) {
    ++block;
  }
  return block;
}

Raster::Raster(const Grid& grid, int block, Keep keep)
    : grid_(grid),
      block_(block),
      keep_(keep),
      width_(BlocksAcross(grid.width, block)),
      height_(BlocksAcross(grid.height, block)),
      values_(static_cast<size_t>(width_) * height_, kNoValue) {}

void Raster::Add(int64_t first_index, std::span<const float> values) {
  Cell cell = grid_.CellOf(first_index);
  for (const float value : values) {
    if (!std::isnan(value)) {
      float& kept = values_[cell.row / block_ * width_ + cell.column / block_];
      if (std::isnan(kept) || (keep_ == Keep::kLeast ? value < kept : value > kept)) kept = value;
    }
    if (++cell.column == grid_.width) cell = {0, cell.row + 1};
  }
}

Json Raster::Embed(Document& document) const {
  const double quantum = QuantumOf(values_);
  std::vector<int32_t> codes(values_.size());
  std::ranges::transform(values_, codes.begin(), [&](float value) {
    if (std::isnan(value)) return kNothing;
    if (std::isinf(value)) return kInfinite;
    // What is more than zero stays so.
    return kZero + std::max<int32_t>(value > 0, std::lround(value / quantum));
  });
  const Point corner = grid_.Centre({}) - Point{grid_.cell_size, grid_.cell_size} / 2;
  return {{"corner", {{"x", corner.x}, {"y", corner.y}}},
          {"blockSize", grid_.cell_size * block_},
          {"width", width_},
          {"height", height_},
          {"quantum", quantum},
          {"codes", document.AddNumbers(codes, 1)}};
}

}  // namespace skulk::page
