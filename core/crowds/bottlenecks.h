#pragma once

#include "core/crowds/capacity.h"

namespace skulk {

// A part of a cut whose vertices are joined by gaps of at most a reach and a step.
struct Bottleneck {
  int64_t hiders = 0;
  int first_step = INT32_MAX;
  int last_step = 0;
  Box area;  // Around its cells' centres.
};

// The widest first. The cut must be in order.
std::vector<Bottleneck> FindBottlenecks(const StepGraph& graph, std::span<const Vertex> cut);

}  // namespace skulk
