// Checking an analysis, and sizing it, before anything large is allocated.
#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/base/limits.h"
#include "core/crowds/crowd.h"
#include "core/grid/board.h"
#include "core/hiding/strategy.h"
#include "core/sight/timeline.h"

namespace skulk {

// Each is absent, given outright, or the name of one of the level's features.
struct StartFilter {
  std::variant<std::monostate, std::vector<Polygon>, std::string> region;
  std::variant<std::monostate, Point, std::string> reachable_from;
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
  std::unique_ptr<const Level> start_region;  // As a floor of its own; null if there is none.
  std::optional<Point> reachable_from;
  int64_t bytes = 0;  // An upper estimate of what running it needs.
};

// An error's message begins with the field at fault, as the API names it.
absl::StatusOr<AnalysisPlan> PlanAnalysis(const Level& level, const AnalysisSpec& spec,
                                          const Budgets& budgets, const Context& context = {});

absl::Status CheckMemory(int64_t bytes, const Budgets& budgets);

}  // namespace skulk
