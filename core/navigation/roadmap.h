// Places scattered over the floor where a body fits, about evenly.
#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "core/base/context.h"
#include "core/level/scene.h"

namespace skulk {

class Roadmap {
 public:
  struct Options {
    double spacing = 0;
    double radius = 0;
    size_t most_nodes = 0;
    // Hiding is best at corners and along walls, so these get their nodes first.
    bool hugs_walls = false;
  };

  // No two nodes are closer than the spacing, unless a barrier is between them.
  static absl::StatusOr<Roadmap> Scatter(const Scene& scene, const Options& options,
                                         const Context& context);

  double spacing() const { return spacing_; }
  const std::vector<Point>& nodes() const { return nodes_; }
  int64_t Bytes() const {
    return static_cast<int64_t>(nodes_.size() * (sizeof(Point) + sizeof(uint32_t)) +
                                buckets_.size() * sizeof(std::vector<uint32_t>));
  }

  // In a straight line, whatever is between.
  template <typename Visit>
  void ForEachWithin(Point centre, double distance, Visit visit) const {
    const auto [left, bottom] = BucketOf(centre - Point{distance, distance});
    const auto [right, top] = BucketOf(centre + Point{distance, distance});
    for (int row = bottom; row <= top; ++row) {
      for (int column = left; column <= right; ++column) {
        for (const uint32_t node : buckets_[row * columns_ + column]) {
          if (SquaredLength(nodes_[node] - centre) <= distance * distance) visit(node);
        }
      }
    }
  }

 private:
  Roadmap(const Box& bounds, double spacing);
  std::pair<int, int> BucketOf(Point point) const {
    const Point offset = (bounds_.Clamp(point) - bounds_.min) / bucket_size_;
    return {static_cast<int>(offset.x), static_cast<int>(offset.y)};
  }

  Box bounds_;
  double spacing_;
  double bucket_size_;
  int columns_;
  std::vector<Point> nodes_;
  std::vector<std::vector<uint32_t>> buckets_;
};

}  // namespace skulk
