// The share of several possible patrols that each start survives.
#pragma once

#include "core/grid/cell_map.h"
#include "core/questions/comparison.h"

namespace skulk {

struct Uncertainty {
  std::vector<NamedScenario> alternatives;
  int64_t variations = 0;  // Of each scenario; zero runs it once, as it is.
  double speed_spread = 0;
  double pause_spread = 0;
  double delay_spread = 0;
};

struct UncertainOutcome {
  Strategy strategy;
  std::vector<uint32_t> starts_by_runs_survived;
  CellMap shares;
};

struct UncertainOutcomes {
  int64_t runs = 0;
  int64_t starts = 0;  // In any run.
  std::vector<UncertainOutcome> outcomes;
};

// One plan for each run. An error's message begins with the uncertainty's field at fault.
absl::StatusOr<std::vector<AnalysisPlan>> PlanRuns(const Uncertainty& uncertainty,
                                                   const Scenario& own, const AnalysisPlan& base,
                                                   const Context& context);

absl::StatusOr<UncertainOutcomes> RunAll(const SightMap& map, std::span<const AnalysisPlan> runs,
                                         const TableSource& tables, const Context& context);

}  // namespace skulk
