// Finding the places where survival changed, a row of cells at a time.
#pragma once

#include <span>
#include <vector>

#include "core/grid/grid.h"

namespace skulk {

// Cells that share sides, and whose gains have one sign.
struct ChangedPlace {
  int64_t cells = 0;
  int64_t steps_gained = 0;  // Over all of them.
  Box bounds;                // Around their centres.
  int64_t first_index = 0;   // Of its first cell.
  // The middle of the largest square of cells in it, and that square's side in cells.
  Point heart;
  int breadth = 0;
};

struct ChangedPlaces {
  std::vector<ChangedPlace> largest;  // In order. Of equals, the one that begins first is first.
  int64_t count = 0;
  int64_t safer_cells = 0;
  int64_t less_safe_cells = 0;
};

// Its memory follows the grid's width, not its size.
class PlaceFinder {
 public:
  PlaceFinder(const Grid& grid, int most_listed);

  static int64_t Bytes(const Grid& grid);

  // The next row's gains, in whole steps, with kNoValue for none.
  void AddRow(std::span<const float> gains);
  ChangedPlaces Finish() &&;

 private:
  // A place that may still grow, or one that has merged into `parent`.
  struct Open {
    ChangedPlace place;
    int parent = 0;
  };
  struct Member {
    int sign = 0;
    int open = 0;
    int square = 0;  // The side of the largest square of its sign that ends in this cell.
  };

  Member Join(Cell cell, float gain, Member left, Member above, Member above_left);
  int RootOf(int open);
  void Merge(int from, int into);
  void CloseWhatEnded();
  void KeepLargest();

  Grid grid_;
  size_t most_listed_;
  int row_ = 0;
  std::vector<Member> members_;  // Of the latest row.
  std::vector<Open> open_;
  ChangedPlaces found_;
};

}  // namespace skulk
