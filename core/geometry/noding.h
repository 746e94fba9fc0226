// Splitting segments where they cross, so that they can be triangulated.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <vector>

#include "core/base/context.h"
#include "core/geometry/shapes.h"

namespace skulk {

// An edge of a ring or of a polyline. Its owner is a number of the caller's choosing.
struct Stroke {
  Segment segment;
  uint32_t owner = 0;
};

struct Crossing {
  Point point;
  uint32_t first_owner = 0;
  uint32_t second_owner = 0;
};

// Splits the strokes until no two cross, and returns where they did. Each crossing is rounded to
// the nearest doubles, so a stroke bends by a hair; a closed ring stays closed.
absl::StatusOr<std::vector<Crossing>> SplitAtCrossings(std::vector<Stroke>& strokes,
                                                       int64_t max_crossings,
                                                       const Context& context);

}  // namespace skulk
