#include "core/crowds/capacity.h"

#include "core/base/effort.h"
#include "core/base/status.h"
#include "core/crowds/chain_search.h"
#include "core/crowds/packing.h"
#include "core/crowds/survey.h"

namespace skulk {
namespace {

// Adds paths in rounds, each steered by a new survey, and returns the best cut that they found.
absl::StatusOr<std::vector<Vertex>> Fill(const StepGraph& graph, const VertexSet& viable,
                                         Packing& packing, Effort effort, const Context& context) {
  Survey survey(graph, viable, packing);
  ChainSearch search(graph, survey, packing);
  while (!effort.IsSpent()) {
    SKULK_ASSIGN_OR_RETURN(const std::vector<Place> starts, survey.Run(effort, context));
    if (starts.empty()) break;
    for (const Place start : starts) {
      if (effort.IsSpent()) break;
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      search.TryFrom(start, effort);
    }
  }
  return survey.cut();
}

}  // namespace

absl::StatusOr<Capacity> FindCapacity(const StepGraph& graph, const std::vector<PlaceSet>& viable,
                                      int64_t work_budget, const Context& context) {
  const VertexSet vertices(graph, viable);
  Packing packing(graph, vertices);
  SKULK_ASSIGN_OR_RETURN(std::vector<Vertex> cut,
                         Fill(graph, vertices, packing, Effort(work_budget), context));
  return Capacity{packing.Trails(), std::ssize(cut), std::move(cut)};
}

}  // namespace skulk
