#include "core/analysis/crowd_study.h"

#include "core/base/status.h"
#include "core/crowds/spaced_crowd.h"
#include "core/crowds/viable.h"

namespace skulk {
namespace {

std::vector<CrowdPath> PathsOf(std::vector<Trail> trails, const StepGraph& graph) {
  std::vector<CrowdPath> paths;
  paths.reserve(trails.size());
  for (auto& [first_step, places] : trails) {
    for (Place& place : places) place = graph.grid().IndexOf(graph.CellOf(place));
    paths.push_back({first_step, std::move(places)});
  }
  return paths;
}

absl::StatusOr<CapacityOutcome> StudyCapacity(const StepGraph& graph, int64_t work_budget,
                                              double radius, const Context& context) {
  SKULK_ASSIGN_OR_RETURN(std::vector<PlaceSet> viable, FindViable(graph, context));
  SKULK_ASSIGN_OR_RETURN(Capacity capacity, FindCapacity(graph, viable, work_budget, context));
  CapacityOutcome outcome{.paths = PathsOf(std::move(capacity.trails), graph),
                          .bottlenecks = FindBottlenecks(graph, capacity.cut)};
  std::vector<Trail> cut;
  cut.reserve(capacity.cut.size());
  for (const auto [step, place] : capacity.cut) cut.push_back({step, {place}});
  outcome.cut = PathsOf(std::move(cut), graph);
  if (radius == 0) return outcome;
  if (2 * radius <= graph.grid().cell_size) {
    outcome.spaced = outcome.paths;
    return outcome;
  }
  SKULK_ASSIGN_OR_RETURN(std::vector<Trail> spaced,
                         FindSpacedCrowd(graph, std::move(viable), 2 * radius, context));
  outcome.spaced = PathsOf(std::move(spaced), graph);
  return outcome;
}

}  // namespace

absl::StatusOr<CrowdStudy> StudyCrowds(const CrowdSpec& spec, Board& board, const CellSet& starts,
                                       const Context& context) {
  SKULK_ASSIGN_OR_RETURN(const StepGraph graph, StepGraph::Of(board, starts, context));
  CrowdStudy study;
  const auto stages = static_cast<double>(spec.Count());
  const Context staged = {
      context.is_cancelled, [&](double share) {
        context.report_progress((static_cast<double>(study.crowds.size()) + share) / stages);
      }};
  for (const CrowdRule rule : spec.rules) {
    SKULK_ASSIGN_OR_RETURN(Crowd crowd, PlayCrowd(graph, rule, spec.seed, staged));
    study.crowds.push_back(
        {rule, std::move(crowd.survivors), PathsOf(std::move(crowd.trails), graph)});
  }
  if (spec.capacity_budget) {
    SKULK_ASSIGN_OR_RETURN(
        study.capacity, StudyCapacity(graph, *spec.capacity_budget, board.body().radius, staged));
  }
  return study;
}

int64_t CrowdStudyBytes(const AnalysisPlan& plan) {
  if (plan.crowds.Count() == 0) return 0;
  // For each cell and step: a crowd's paths as they grow.
  constexpr int64_t kPerCrowd = 8;
  // Likewise: 4 of links, 3 of sets and patches, and 13 of a chain that passes every vertex.
  constexpr int64_t kForCapacity = 20;
  // The capacity's lists and spare words take as much at each step as this many more cells.
  constexpr int64_t kSparePlaces = 32;
  constexpr int64_t kPerHider = 96;
  const int64_t places = StepGraph::PlacesFor(plan.grid, plan.offsets);
  const int64_t per_step =
      places * std::ssize(plan.crowds.rules) * kPerCrowd +
      (plan.crowds.capacity_budget ? (places + kSparePlaces) * kForCapacity : 0);
  return StepGraph::BytesFor(plan.timeline, plan.grid, plan.offsets) +
         plan.timeline.steps() * per_step + places * (plan.crowds.Count() + 2) * kPerHider;
}

}  // namespace skulk
