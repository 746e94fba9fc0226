#pragma once

#include <optional>

#include "core/navigation/confines.h"

namespace skulk {

// A legal step towards somewhere that a hider wants to be.
struct Errand {
  Point step;
  Point ahead;  // Where a whole stride that way would end.
};

struct Hider {
  Point position;
  double radius = 0;
  double reach = 0;
  std::optional<int> course;  // The last move's.
  const Confines* confines = nullptr;
  std::optional<Errand> errand;
};

struct Move {
  Point to;
  bool is_safe = false;  // Legal, and hidden at the next step. If no move is, the hider stays.
  // Only from lookahead, and only if it moves: the direction in degrees, and where the stride ends.
  std::optional<int> course;
  std::optional<Point> aim;
};

}  // namespace skulk
