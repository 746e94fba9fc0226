// Hiders who fill the starts, and share no cell at any step. docs/crowds.md gives the rules.
#pragma once

#include "core/grid/step_graph.h"

namespace skulk {

enum class CrowdRule { kForward, kReverse, kRandom };

struct Crowd {
  CrowdRule rule;
  std::vector<uint32_t> survivors;  // Per step, in the order in which the rule takes them.
  std::vector<Trail> trails;        // Forwards in time, for as long as each hider is hidden.
};

// Only the random rule uses the seed.
absl::StatusOr<Crowd> PlayCrowd(const StepGraph& graph, CrowdRule rule, uint64_t seed,
                                const Context& context);

}  // namespace skulk
