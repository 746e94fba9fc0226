#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <vector>

#include "core/analysis/plan.h"

namespace skulk {

// How long an optimal hider lasts from any cell at any step of an analysis. That seldom changes
// from one step to the next, so only the changes are kept.
class Playbook {
 public:
  // Refused once it passes kMaxPlaybookBytes.
  static absl::StatusOr<Playbook> Build(const SightMap& map, const AnalysisPlan& plan,
                                        const Context& context);
  static int64_t BytesToBuild(const AnalysisPlan& plan);

  // The first step at which the hider is found, or the number of steps if it never is. Zero if it
  // is seen there and then, or does not fit.
  uint32_t FoundAt(Cell cell, int step) const;

  int64_t Bytes() const { return bytes_; }

 private:
  Playbook(CellSet cells, uint32_t steps);

  CellSet cells_;
  uint32_t steps_;
  // By tile, in order: the place in the tile, the last step for which a value holds, and the value.
  std::vector<std::vector<uint64_t>> changes_;
  int64_t bytes_;
};

}  // namespace skulk
