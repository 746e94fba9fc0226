// The least speed at which each start lasts to the end: that of the longest move which it must
// make.
#pragma once

#include "core/analysis/plan.h"
#include "core/grid/cell_map.h"

namespace skulk {

struct LeastSpeeds {
  double max_speed = 0;
  // Each speed at which the survivors grow, from standing still upwards, with their number.
  std::vector<std::pair<double, int64_t>> rungs;
  CellMap map;  // Infinite where the fastest is too slow.
};

// Up to the plan's speed. `still` is zero where there is no start.
absl::StatusOr<LeastSpeeds> FindLeastSpeeds(const SightMap& map, const AnalysisPlan& plan,
                                            std::span<const uint32_t> still,
                                            const Context& context);

// An upper estimate.
int64_t LeastSpeedBytes(const AnalysisPlan& plan);

}  // namespace skulk
