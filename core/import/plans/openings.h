// Doors and windows that are drawn on a wall, and not in a gap that was left for them.
#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "core/import/import_job.h"

namespace skulk::plans {

struct Opening {
  ImportedShape shape;
  double width = 0;  // Of a point.

  // What takes the place of the walls that it opened. With these in place, whatever the walls
  // stopped is still stopped.
  std::vector<ImportedShape> leaves;
  // If it opened walls that stand apart, the ground between them; otherwise empty.
  Ring sill;
};

// Cuts each opening out of the walls that run through its middle, and returns what is left of
// them. A point opens the nearest wall within a third of its width. A solid wall is opened only
// where it is no thicker than twice the opening's width.
absl::StatusOr<std::vector<ImportedShape>> CutOpenings(std::vector<ImportedShape> walls,
                                                       std::span<Opening> openings,
                                                       const Context& context);

}  // namespace skulk::plans
