// Starts where a hider who stands still has not been seen before an observer comes near.
#pragma once

#include "core/grid/cell_map.h"
#include "core/questions/patches.h"

namespace skulk {

struct AmbushQuestion {
  double distance = 0;
  // Along moves between nearby cells, which is up to 3% longer than the shortest walk.
  bool on_foot = false;
};

// The nearest that any observer comes to a cell before it is seen, or as it is.
struct Approach {
  double distance = kInfinity;
  int step = 0;
  int patrol = 0;
};

struct Ambush {
  Patch patch;
  Approach approach;  // To its place, and the nearest to any of its cells.
};

struct Ambushes {
  Ranking<Ambush> ranking;  // The largest first.
  CellMap distances;
  // For how many steps each cell waits unseen until that approach; zero where it has none.
  std::vector<uint32_t> waits;
};

absl::Status Validate(const AmbushQuestion& question);

// `still` is the survival of standing still, and zero where there is no start.
absl::StatusOr<Ambushes> FindAmbushes(const AmbushQuestion& question, Board& neighbours,
                                      std::span<const uint32_t> still, const Context& context);

// An upper estimate, beyond the patches'.
int64_t AmbushBytes(const Grid& grid);

}  // namespace skulk
