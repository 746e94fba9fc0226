// How long a hider lasts from each cell, standing still and with the whole route known.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/context.h"
#include "core/grid/board.h"

namespace skulk {

// Steps hidden in a row from step 0, for each place of the grid, row by row.
using SurvivalPlane = std::vector<uint32_t>;

struct Survival {
  CellSet hidden_at_start;
  SurvivalPlane standing_still;  // Both are zero outside `hidden_at_start`.
  SurvivalPlane optimal;
  std::vector<int64_t> hidden_cells;  // Per step.
};

class SurvivalSweep {
 public:
  // The board must outlive it.
  static std::unique_ptr<SurvivalSweep> Over(Board& board);
  virtual ~SurvivalSweep() = default;

  // To be called for every step, last to first.
  virtual absl::Status StepBack(int step, const SparseCells& exposed, const Context& context) = 0;
  virtual Survival Finish() = 0;
};

// Calls its visitor with the exposed cells of every step, last to first.
using ExposureSource = absl::FunctionRef<absl::Status(Board::StepVisitor)>;

absl::StatusOr<Survival> FindSurvival(Board& board, ExposureSource exposure,
                                      const Context& context);
absl::StatusOr<Survival> FindSurvival(Board& board, const Context& context);

int64_t SurvivalBytes(const Grid& grid, std::span<const Cell> offsets, int steps);

// Entry k counts the survivals that exceed k.
std::vector<uint32_t> SurvivorCurve(const SurvivalPlane& plane, int steps);

}  // namespace skulk
