#include "core/formats/tile_outlines.h"

#include <array>

#include "core/base/status.h"
#include "core/level/definition.h"

namespace skulk {
namespace {

// The mask within a border of clear tiles, so that every set tile has neighbours.
class Tracer {
 public:
  explicit Tracer(const TileMask& mask)
      : stride_(mask.width + 2),
        ahead_{1, stride_, -1, -stride_},
        groups_(stride_ * (mask.height + 2), kClear),
        is_traced_(groups_.size()) {
    for (ptrdiff_t row = 0; row < mask.height; ++row) {
      for (ptrdiff_t column = 0; column < mask.width; ++column) {
        if (mask.is_set[row * mask.width + column])
          groups_[(row + 1) * stride_ + column + 1] = kNew;
      }
    }
  }

  absl::StatusOr<std::vector<Polygon>> TraceAll() {
    std::vector<Polygon> polygons;
    int64_t vertex_count = 0;
    for (ptrdiff_t tile = stride_; tile < std::ssize(groups_); ++tile) {
      if (groups_[tile] == kClear || groups_[tile - stride_] != kClear || is_traced_[tile])
        continue;
      // A group's first tile, in this order, lies on its outline.
      if (groups_[tile] == kNew) {
        Flood(tile, static_cast<int32_t>(polygons.size()));
        polygons.emplace_back();
      }
      Polygon& polygon = polygons[groups_[tile]];
      Ring& ring = polygon.outline.empty() ? polygon.outline : polygon.holes.emplace_back();
      ring = Trace(tile);
      SKULK_RETURN_IF_ERROR(CheckVertexCount(vertex_count += std::ssize(ring)));
    }
    return polygons;
  }

 private:
  static constexpr int32_t kClear = -1;
  static constexpr int32_t kNew = -2;

  // Fills whole runs along a row, and seeds the runs beside them.
  void Flood(ptrdiff_t seed, int32_t group) {
    for (std::vector<ptrdiff_t> seeds = {seed}; !seeds.empty();) {
      ptrdiff_t tile = seeds.back();
      seeds.pop_back();
      while (groups_[tile] == kNew && groups_[tile - 1] == kNew) --tile;
      for (const ptrdiff_t first = tile; groups_[tile] == kNew; ++tile) {
        groups_[tile] = group;
        for (const ptrdiff_t beside : {tile - stride_, tile + stride_}) {
          if (groups_[beside] == kNew && (tile == first || groups_[beside - 1] != kNew)) {
            seeds.push_back(beside);
          }
        }
      }
    }
  }

  // Walks along the sides of tiles, keeping them on the left, from the low side of `start`.
  Ring Trace(ptrdiff_t start) {
    constexpr std::array<Point, 4> kCornerAhead = {{{0, -1}, {0, 0}, {-1, 0}, {-1, -1}}};
    Ring ring;
    ptrdiff_t tile = start;
    int heading = 0;
    do {
      if (heading == 0) is_traced_[tile] = true;
      const int right = (heading + 3) % 4;
      const ptrdiff_t next = tile + ahead_[heading];
      if (groups_[next] != kClear && groups_[next + ahead_[right]] == kClear) {
        tile = next;
        continue;
      }
      const ptrdiff_t row = tile / stride_;
      ring.push_back(Point{static_cast<double>(tile % stride_), static_cast<double>(row)} +
                     kCornerAhead[heading]);
      if (groups_[next] == kClear) {
        heading = (heading + 1) % 4;
      } else {
        tile = next + ahead_[right];
        heading = right;
      }
    } while (tile != start || heading != 0);
    return ring;
  }

  ptrdiff_t stride_;
  std::array<ptrdiff_t, 4> ahead_;  // By heading: +x, +y, -x, -y.
  std::vector<int32_t> groups_;
  std::vector<bool> is_traced_;  // Of each tile's low side.
};

}  // namespace

absl::StatusOr<std::vector<Polygon>> OutlineTiles(const TileMask& mask) {
  return Tracer(mask).TraceAll();
}

}  // namespace skulk
