// Playing a reactive strategy through a scenario.
#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <vector>

#include "core/analysis/plan.h"
#include "core/hiding/table_shelf.h"

namespace skulk {

struct Fate {
  uint32_t survival = 1;
  double walked = 0;
};

// Hears where each hider is at each step after the first for which it is hidden, in order of step.
using HiderVisitor = std::function<void(size_t start, int step, Point position)>;

// One for each start, which must be hidden at step 0. Hiders take no notice of each other.
absl::StatusOr<std::vector<Fate>> Simulate(const SightMap& map, const AnalysisPlan& plan,
                                           Strategy strategy, std::span<const Point> starts,
                                           const TableSource& tables, const Context& context = {},
                                           const HiderVisitor& visit = nullptr);

// Where one hider is at each step for which it is hidden.
absl::StatusOr<Polyline> SimulatePath(const SightMap& map, const AnalysisPlan& plan,
                                      Strategy strategy, Point start, const TableSource& tables,
                                      const Context& context = {});

// An upper estimate, with the caller's list of starts.
int64_t SimulationBytes(Strategy strategy, int64_t starts);

}  // namespace skulk
