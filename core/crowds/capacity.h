// The most hiders who can all stay hidden to the end: a maximum flow through the step graph, with
// one unit for each vertex.
#pragma once

#include "core/crowds/vertex_set.h"
#include "core/grid/step_graph.h"

namespace skulk {

struct Capacity {
  // They share no vertex, so their number is a lower bound.
  std::vector<Trail> trails;
  int64_t upper_bound = 0;
  // As many vertices as that, in order, one of which every hider who lasts must pass. Unless the
  // budget ran out, it is the latest of the smallest such cuts.
  std::vector<Vertex> cut;
};

// `viable` is the graph's. The bounds meet unless the searches pass the budget, in which a visit to
// a vertex, or to a word of 64, counts as one.
absl::StatusOr<Capacity> FindCapacity(const StepGraph& graph, const std::vector<PlaceSet>& viable,
                                      int64_t work_budget, const Context& context);

}  // namespace skulk
