#pragma once

#include "core/base/effort.h"
#include "core/navigation/confines.h"
#include "core/navigation/walker.h"

namespace skulk {

// The first few places, where the body fits, on a rough way to a far goal. It searches from
// triangle to triangle, which takes one operation for each, and ignores temporary barriers and
// other bodies. Empty if it finds no way.
Polyline StagesTowards(Point goal, Point from, double radius, Walker& walker,
                       const Confines& confines, Effort& effort);

}  // namespace skulk
