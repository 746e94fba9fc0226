// The strategy that heads for the middle of its shadow.
#pragma once

#include "core/hiding/strategy.h"
#include "core/hiding/vicinity.h"

namespace skulk {

// The best safe one of the hider's place and 8 points at its reach. The viewer must be for the
// outlook's next scene and stance.
std::optional<Point> DeepestSafePoint(const Outlook& outlook, const Hider& hider,
                                      const CenteringWeights& weights, Vicinity& vicinity,
                                      Viewer& viewer);

}  // namespace skulk
