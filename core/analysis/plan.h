// Checking an analysis, and sizing it, before anything large is allocated.
#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <vector>

#include "core/analysis/features.h"
#include "core/base/limits.h"
#include "core/crowds/crowd.h"
#include "core/grid/board.h"
#include "core/hiding/strategy.h"
#include "core/sight/timeline.h"

namespace skulk {

struct StartFilter {
  GivenRegion region;
  GivenPoint reachable_from;
};

struct CrowdSpec {
  std::vector<CrowdRule> rules;
  uint64_t seed = 0;
  std::optional<int64_t> capacity_budget;  // Without one, the capacity is not sought.

  int64_t Count() const { return std::ssize(rules) + (capacity_budget ? 1 : 0); }
};

struct AnalysisSpec {
  Scenario scenario;
  Body body;
  double speed = 0;                 // The hider's, in units a second.
  std::optional<double> cell_size;  // A third of the reach unless given.
  std::vector<Strategy> strategies;
  StartFilter starts;
  CenteringWeights centering;
  CrowdSpec crowds;
  Point grid_shift;
};

// It must not outlive the level.
struct AnalysisPlan {
  Timeline timeline;
  Body body;
  double speed = 0;
  double reach = 0;
  Grid grid;
  std::vector<Cell> offsets;
  std::vector<Strategy> strategies;
  CenteringWeights centering;
  CrowdSpec crowds;
  std::shared_ptr<const Level> start_region;  // As a floor of its own; null if there is none.
  std::optional<Point> reachable_from;
  int64_t bytes = 0;  // An upper estimate of what running it needs.
};

// An error's message begins with the field at fault, as the API names it.
absl::StatusOr<AnalysisPlan> PlanAnalysis(const Level& level, const AnalysisSpec& spec,
                                          const Budgets& budgets, const Context& context = {});

double DefaultCellSize(double speed, double step_seconds);
// Sets the hider's speed, and all that follows from it on the plan's grid and timeline.
absl::Status SetSpeed(double speed, AnalysisPlan& plan);

// In cells x steps x move offsets.
double WorkOf(const AnalysisPlan& plan);
// Upper estimates, beyond the timeline's.
int64_t BytesToSweep(const AnalysisPlan& plan);
int64_t BytesToRun(const AnalysisPlan& plan);
// For what needs a StepGraph, such as "crowds".
absl::Status CheckShortReach(const AnalysisPlan& plan, std::string_view what);
absl::Status CheckMemory(int64_t bytes, const Budgets& budgets);

}  // namespace skulk
