#pragma once

#include <span>
#include <vector>

#include "core/geometry/shapes.h"

namespace skulk {

// Points among which is the nearest to `point` of those that keep `clearance` from every segment,
// and are on the left of the nearest: the feet on each offset line and circle, and where two cross.
// In doubles.
std::vector<Point> NearestPointsOfOffsets(std::span<const Segment> segments, double clearance,
                                          Point point);

}  // namespace skulk
