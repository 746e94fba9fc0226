#pragma once

#include "core/geometry/shapes.h"

namespace skulk {

// How fast an observer usually goes: its mean speed over the time for which it has moved. Unlike
// its speed of the moment, this settles, so that one table serves a whole match.
struct Pace {
  double distance = 0;
  double seconds = 0;

  void Add(Point velocity, double duration) {
    if (velocity == Point()) return;
    distance += Length(velocity) * duration;
    seconds += duration;
  }
  // Zero until it has moved.
  double Speed() const { return seconds > 0 ? distance / seconds : 0; }
};

}  // namespace skulk
