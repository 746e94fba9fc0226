// The way that an optimal hider goes.
#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "core/analysis/plan.h"

namespace skulk {

// The hider's cell at each of the `survival` steps for which it stays hidden, which must be what
// the analysis found for `start`. It stays put for as long as it can, then takes the shortest move
// that keeps it alive.
absl::StatusOr<std::vector<Cell>> FindBestPath(const SightMap& map, const AnalysisPlan& plan,
                                               Cell start, int survival,
                                               const Context& context = {});

int64_t BestPathBytes(const AnalysisPlan& plan, int survival);

}  // namespace skulk
