// Optimal moves against observers who keep to the scenario of an analysis.
#pragma once

#include "core/analysis/playbook.h"
#include "core/base/effort.h"
#include "core/hiding/hider.h"
#include "core/match/situation.h"
#include "core/navigation/walker.h"

namespace skulk {

struct KnownPatrol {
  const AnalysisPlan& plan;
  const Playbook& playbook;
  double time = 0;  // On the analysis's clock.
  std::optional<double> tolerance;
};

// How the situation differs from the patrol, if it does.
std::optional<std::string> FindDeparture(const KnownPatrol& patrol, const Situation& situation);

// The cells to be at on the analysis's coming steps, with times from now: those of the next
// `seconds`, and a few more. It ends early where no legal move leads to a hidden cell.
Waypoints OptimalWay(const KnownPatrol& patrol, const Hider& hider, double speed, double seconds,
                     Walker& walker, Effort& effort);

}  // namespace skulk
