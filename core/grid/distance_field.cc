#include "core/grid/distance_field.h"

namespace skulk {
namespace {

constexpr int64_t kFar = INT64_MAX;

// Gives each of a line's places the least, over all of them, of a value and its squared distance.
// Each value is the bottom of a parabola, and a stack holds those that are lowest somewhere.
void Spread(int64_t* first, int64_t stride, int64_t count) {
  struct Parabola {
    int64_t place;
    int64_t bottom;
    int64_t lowest_from;

    int64_t At(int64_t x) const { return bottom + (x - place) * (x - place); }
  };
  std::vector<Parabola> lowest;
  for (int64_t place = 0; place < count; ++place) {
    Parabola next = {place, first[place * stride], 0};
    if (next.bottom == kFar) continue;
    while (!lowest.empty() &&
           next.At(lowest.back().lowest_from) <= lowest.back().At(lowest.back().lowest_from)) {
      lowest.pop_back();
    }
    if (!lowest.empty()) {
      const Parabola& last = lowest.back();
      next.lowest_from = (next.At(0) - last.At(0)) / (2 * (place - last.place)) + 1;
    }
    if (next.lowest_from < count) lowest.push_back(next);
  }
  for (int64_t place = count - 1; !lowest.empty(); --place) {
    first[place * stride] = lowest.back().At(place);
    if (place == lowest.back().lowest_from) lowest.pop_back();
  }
}

}  // namespace

DistanceField::DistanceField(const CellSet& cells)
    : grid_(cells.grid()), squares_(grid_.Size(), kFar) {
  cells.ForEach([&](Cell cell) { squares_[grid_.IndexOf(cell)] = 0; });
  for (int column = 0; column < grid_.width; ++column) {
    Spread(&squares_[column], grid_.width, grid_.height);
  }
  for (int row = 0; row < grid_.height; ++row) {
    Spread(&squares_[grid_.IndexOf({0, row})], 1, grid_.width);
  }
}

}  // namespace skulk
