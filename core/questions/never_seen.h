// The walkable floor that no observer ever sees, whatever the hider's radius.
#pragma once

#include "core/grid/cell_map.h"
#include "core/questions/patches.h"

namespace skulk {

struct NeverSeen {
  struct Part {
    Patch patch;
  };

  Ranking<Part> ranking;  // The largest first.
  double floor_area = 0;  // Within the plan's filter of starts.
  CellMap map;            // 1 where it is never seen, and 0 on the rest of that floor.
};

// Floor on which a barrier ever shuts counts as seen.
absl::StatusOr<NeverSeen> FindNeverSeen(const SightMap& map, const AnalysisPlan& plan,
                                        const Context& context);

}  // namespace skulk
