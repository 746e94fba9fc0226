#pragma once

#include <span>

#include "core/geometry/shapes.h"

namespace skulk {

// Exact. It turns left from the least point, and has no three corners in a line.
Ring ConvexHull(std::span<const Point> points);

}  // namespace skulk
