// Playing a strategy again for a few starts, since an analysis stores no paths.
#pragma once

#include <absl/status/statusor.h>

#include <span>

#include "core/analysis/plan.h"
#include "core/hiding/table_shelf.h"
#include "server/report/page/troupe.h"

namespace skulk::page {

// For a strategy that moves. Each goes as FindBestPath or SimulatePath says, but all share one pass
// over the steps. RESOURCE_EXHAUSTED if the optimal strategy's playbook is too large.
absl::StatusOr<Troupe> Rehearse(const SightMap& map, const AnalysisPlan& plan, Strategy strategy,
                                std::span<const Cell> starts, const Frames& frames,
                                const TableSource& tables, const Context& context);

// An upper estimate.
int64_t RehearsalBytes(const AnalysisPlan& plan, Strategy strategy, int starts);

}  // namespace skulk::page
