// Patches of starts whose optimal hiders last equally long, and either all move or none does.
#pragma once

#include "core/grid/cell_map.h"
#include "core/questions/patches.h"

namespace skulk {

struct SpotQuestion {
  std::optional<double> min_seconds;  // Half the scenario unless given.
  double min_area = 0;
};

struct HidingSpot {
  Patch patch;
  uint32_t survival = 0;
  double least_walk = 0;
  double mean_walk = 0;
  uint32_t still_survival = 0;  // At the patch's place.
  uint32_t number = 0;          // In the order of finding.
};

struct HidingSpots {
  // The longest lasting first, then those that need no move, then the largest.
  Ranking<HidingSpot> ranking;
  CellMap ranks;  // From 1, of the spots that are listed.
  CellMap walks;  // Of every start.
};

absl::Status Validate(const SpotQuestion& question);

// `still` is the survival of standing still, and zero where there is no start.
absl::StatusOr<HidingSpots> FindHidingSpots(const SpotQuestion& question, Board& board,
                                            Board& neighbours, std::span<const uint32_t> still,
                                            const Context& context);

}  // namespace skulk
