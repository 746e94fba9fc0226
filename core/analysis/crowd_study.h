// The part of an analysis that is about many hiders at once.
#pragma once

#include <optional>

#include "core/analysis/plan.h"
#include "core/crowds/bottlenecks.h"

namespace skulk {

// Where one hider is at each step from the first on, as indices in the grid.
struct CrowdPath {
  int first_step = 0;
  std::vector<int32_t> cells;
};

struct CrowdOutcome {
  CrowdRule rule;
  std::vector<uint32_t> survivors;
  std::vector<CrowdPath> paths;
};

struct CapacityOutcome {
  std::vector<CrowdPath> paths;  // As many as the lower bound.
  std::vector<CrowdPath> cut;    // As many as the upper bound, of one cell each.
  std::vector<Bottleneck> bottlenecks;
  std::optional<std::vector<CrowdPath>> spaced;  // If the hider has a radius.
};

struct CrowdStudy {
  std::vector<CrowdOutcome> crowds;  // In the plan's order.
  std::optional<CapacityOutcome> capacity;
};

absl::StatusOr<CrowdStudy> StudyCrowds(const CrowdSpec& spec, Board& board, const CellSet& starts,
                                       const Context& context);

// An upper estimate, beyond the board's.
int64_t CrowdStudyBytes(const AnalysisPlan& plan);

}  // namespace skulk
