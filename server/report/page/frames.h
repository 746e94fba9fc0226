#pragma once

#include <algorithm>

namespace skulk::page {

// The steps that a page shows: every so many from the first, and the last.
struct Frames {
  // `most` must be at least 2.
  static Frames AtMost(int most, int steps) {
    return {steps, 1 + std::max(steps - 2, 0) / (most - 1)};
  }

  int Count() const { return (steps - 1 + stride - 1) / stride + 1; }
  int StepOf(int frame) const { return std::min(frame * stride, steps - 1); }
  // The first that shows `step` or a later one.
  int FrameFrom(int step) const { return (step + stride - 1) / stride; }

  int steps = 1;
  int stride = 1;
};

}  // namespace skulk::page
