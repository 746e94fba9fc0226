#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/geometry/shapes.h"

namespace skulk::page {

// The whole numbers that a page draws in. They pack well, and suit a canvas's single precision
// whatever the level's size and place.
class Lattice {
 public:
  // A spacing that is a power of two keeps round coordinates round.
  explicit Lattice(const Box& bounds)
      : origin_(bounds.min), spacing_(std::ldexp(1.0, std::ilogb(bounds.Diagonal()) - kBits)) {}

  // No point of the level is farther than this from the origin.
  static constexpr double kExtent = 1 << 18;

  Point origin() const { return origin_; }
  double spacing() const { return spacing_; }

  // Not yet rounded.
  Point Place(Point point) const { return (point - origin_) / spacing_; }

  // The point must be in or near the level.
  void Append(Point point, std::vector<int32_t>& numbers) const {
    const Point place = Place(point);
    numbers.push_back(static_cast<int32_t>(std::lround(place.x)));
    numbers.push_back(static_cast<int32_t>(std::lround(place.y)));
  }

 private:
  static constexpr int kBits = 17;

  Point origin_;
  double spacing_;
};

}  // namespace skulk::page
