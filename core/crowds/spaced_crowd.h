#pragma once

#include "core/grid/step_graph.h"

namespace skulk {

// Hiders who all last to the end, and are at least `spacing` apart at every step. They are added
// one at a time until no other fits, so there may be a larger such crowd. `viable` is the graph's.
absl::StatusOr<std::vector<Trail>> FindSpacedCrowd(const StepGraph& graph,
                                                   std::vector<PlaceSet> viable, double spacing,
                                                   const Context& context);

}  // namespace skulk
