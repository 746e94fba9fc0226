// Optimal moves against observers who keep to the scenario of an analysis.
#pragma once

#include "core/analysis/playbook.h"
#include "core/base/effort.h"
#include "core/hiding/hider.h"
#include "core/match/situation.h"
#include "core/navigation/walker.h"
#include "core/sight/exposure.h"

namespace skulk {

struct KnownPatrol {
  const AnalysisPlan& plan;
  const Playbook& playbook;
  double time = 0;  // On the analysis's clock.
  std::optional<double> tolerance;
};

// How the situation differs from the patrol, if it does.
std::optional<std::string> FindDeparture(const KnownPatrol& patrol, const Situation& situation);

struct OptimalMove {
  Point to;
  Waypoints beyond;  // With times from the end of the move.
};

// For the coming `seconds`, at whose end the exposure is. Nothing unless the real geometry agrees
// that the move is legal and safe. The hider must have confines.
std::optional<OptimalMove> FindOptimalMove(const KnownPatrol& patrol, const Hider& hider,
                                           double speed, double seconds, const Exposure& exposure,
                                           Walker& walker, Effort& effort);

}  // namespace skulk
