// Ways into the shadows, and ways that stay in them.
#pragma once

#include <optional>

#include "core/hiding/hider.h"
#include "core/navigation/path_finder.h"
#include "core/sight/exposure.h"

namespace skulk {

// The shortest path to a hidden place that no one else crowds. The hider must have confines. If
// any length will do and the effort runs out, it leads towards the one nearest in a straight line.
std::optional<Polyline> PathToCover(Walker& walker, const Exposure& exposure, const Hider& hider,
                                    Effort& effort, double longest = kInfinity);

// The shortest path on which the hider is hidden all the way, if the observers stay as they are.
std::optional<Polyline> HiddenPathTo(Point goal, Walker& walker, const Exposure& exposure,
                                     const Hider& hider, Effort& effort);

}  // namespace skulk
