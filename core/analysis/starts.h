// Which cells count as starts, beyond being hidden at step 0.
#pragma once

#include <absl/status/statusor.h>

#include "core/analysis/plan.h"
#include "core/analysis/survival.h"

namespace skulk {

// The centres in or on the floor of `region`.
CellSet CellsIn(const Level& region, const Grid& grid);

// Of those that are near enough for the point to be beside them, and not across a barrier.
std::optional<Cell> NearestCell(Point point, const CellSet& cells, const Scene& scene,
                                double radius);

// Those of `cells` that pass the plan's filter.
absl::StatusOr<CellSet> ChooseStarts(const AnalysisPlan& plan, Board& board, CellSet cells,
                                     const Context& context);

// Leaves out of `survival` all others.
absl::Status KeepStarts(const AnalysisPlan& plan, Board& board, Survival& survival,
                        const Context& context);

// The cells in parts of the floor that no observer could walk to, through doors that ever open.
CellSet SealedOffCells(const Board& board);

}  // namespace skulk
