#pragma once

#include <cstdint>

#include "core/level/scene.h"

namespace skulk {

// Whether a point can follow `line`, turned a hair to the left, without crossing what blocks
// movement. It starts in `triangle`, which must be walkable; from one of its edges the answer may
// be a wrong no. The cost follows the line's length, so
// for a long one this beats gathering Surroundings.
bool CanWalkStraight(const Scene& scene, uint32_t triangle, const Segment& line);

}  // namespace skulk
