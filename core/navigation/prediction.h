#pragma once

#include "core/level/scene.h"

namespace skulk {

// Where someone is after keeping a velocity for some seconds. It stops short of what blocks
// movement, slides along a wall that it is on, and is pushed out of one that has shut on it.
Point PredictPosition(const Scene& scene, Point position, Point velocity, double seconds);

}  // namespace skulk
