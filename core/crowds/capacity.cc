#include "core/crowds/capacity.h"

#include "core/base/effort.h"
#include "core/base/status.h"

namespace skulk {
namespace {

// Each start without a path searches for a chain of claims: it claims a cell at the next step, and
// whoever that displaces claims another, until someone reaches the last step. Searches of one round
// share no claim. Between rounds, a search backwards from the free cells of the last step measures
// how long such a chain must be, which steers the next round. Once it reaches no start, its edge is
// a minimum cut.
class Flow {
 public:
  Flow(const StepGraph& graph, const std::vector<PlaceSet>& viable, int64_t work_budget)
      : graph_(graph),
        viable_(viable),
        unused_(viable),
        open_(viable),
        links_(static_cast<size_t>(graph.steps()) * graph.end()),
        effort_(work_budget) {}

  absl::Status Solve(const Context& context) {
    do {
      std::vector<Place> starts = unused_[0].List();
      std::ranges::stable_sort(starts, {}, [&](Place start) { return At({0, start}).distance; });
      for (const Place start : starts) {
        SKULK_RETURN_IF_ERROR(context.CheckCancelled());
        if (open_[0].Contains(start) && !effort_.IsSpent()) Search(start);
      }
      is_first_round_ = false;
      if (effort_.IsSpent()) return absl::OkStatus();
      SKULK_RETURN_IF_ERROR(Measure(context));
      is_maximal_ = std::ranges::none_of(unused_[0].List(),
                                         [&](Place start) { return open_[0].Contains(start); });
    } while (!is_maximal_);
    return absl::OkStatus();
  }

  Capacity Result() {
    Capacity capacity;
    for (Place place : viable_[0].List()) {
      if (unused_[0].Contains(place)) continue;
      Trail& trail = capacity.trails.emplace_back();
      for (int step = 0; step < graph_.steps(); ++step) {
        trail.places.push_back(
            std::exchange(place, graph_.Moved(place, At({step, place}).onwards)));
      }
      int step = graph_.steps() - 1;
      while (step > 0 && open_[step].Contains(trail.places[step])) --step;
      capacity.cut.push_back({step, trail.places[step]});
    }
    if (!is_maximal_) capacity.cut = NarrowestStep();
    std::ranges::sort(capacity.cut);
    capacity.upper_bound = std::ssize(capacity.cut);
    return capacity;
  }

 private:
  struct Links {
    // Of the path through the vertex, if there is one.
    StepGraph::Move back;
    StepGraph::Move onwards;
    uint16_t distance = 0;  // In claims, from claiming it to the last step; at most the largest.
  };
  // A vertex that a hider must leave by some other way, and the claim that made it so.
  struct Displaced {
    Vertex vertex;
    Vertex claimed;
  };

  Links& At(Vertex vertex) {
    return links_[static_cast<size_t>(vertex.step) * graph_.end() + vertex.place];
  }
  bool IsUsed(Vertex vertex) const { return !unused_[vertex.step].Contains(vertex.place); }

  // The open vertex that is nearest to the end. The first round takes the lowest, which packs the
  // paths against each other.
  std::optional<Vertex> BestClaim(Vertex from) {
    const auto [step, place] = from;
    const Links* const next = &At({step + 1, 0});
    if (is_first_round_) {
      Place first = -1;
      graph_.FindMove(place, step, open_[step + 1], [&](Place to) { return first = to, true; });
      return first < 0 ? std::nullopt : std::optional(Vertex{step + 1, first});
    }
    uint64_t best = UINT64_MAX;
    graph_.ForEachMove(place, step, open_[step + 1], [&](Place to) {
      best = std::min(best, uint64_t{next[to].distance} << 32 | to);
    });
    // It may also never have come here.
    if (open_[step].Contains(place) && step > 0 && At(from).distance < best >> 32) return from;
    if (best == UINT64_MAX) return std::nullopt;
    return Vertex{step + 1, static_cast<Place>(best)};
  }

  void Search(Place start) {
    open_[0].Remove(start);
    chain_.assign(1, {{0, start}, {0, start}});
    while (!chain_.empty() && chain_.back().vertex.step + 1 < graph_.steps()) {
      effort_.Spend(1);
      const std::optional<Vertex> claim = BestClaim(chain_.back().vertex);
      // A chain that wanders would wall the others off.
      if (!claim || At(*claim).distance > At(chain_.back().claimed).distance) {
        chain_.pop_back();
        continue;
      }
      const auto [step, place] = *claim;
      open_[step].Remove(place);
      chain_.push_back(
          {IsUsed(*claim) ? Vertex{step - 1, graph_.Moved(place, At(*claim).back)} : *claim,
           *claim});
    }
    if (!chain_.empty()) Reroute();
  }

  void Reroute() {
    unused_[0].Remove(chain_[0].vertex.place);
    for (size_t i = 1; i < chain_.size(); ++i) {
      const Vertex claimed = chain_[i].claimed;
      const Vertex claimant = chain_[i - 1].vertex;
      if (claimant == claimed) {
        unused_[claimed.step].Add(claimed.place);
        continue;
      }
      unused_[claimed.step].Remove(claimed.place);
      At(claimant).onwards = graph_.MoveBetween(claimant.place, claimed.place);
      At(claimed).back = graph_.MoveBetween(claimed.place, claimant.place);
    }
  }

  // Opens the vertices whose claim could lead to the last step.
  absl::Status Measure(const Context& context) {
    open_.assign(graph_.steps(), PlaceSet(graph_.end()));
    std::vector<PlaceSet> unreached = viable_;
    std::vector<Vertex> frontier;
    std::vector<Vertex> beyond;
    uint16_t distance = 0;
    // A hider is displaced from a vertex by a claim on the next of its path, or on an unused one.
    const auto reach = [&](Vertex vertex) {
      unreached[vertex.step].Remove(vertex.place);
      if (IsUsed(vertex))
        vertex = {vertex.step + 1, graph_.Moved(vertex.place, At(vertex).onwards)};
      open_[vertex.step].Add(vertex.place);
      At(vertex).distance = distance;
      if (vertex.step > 0) beyond.push_back(vertex);
    };
    for (const Place place : unused_.back().List()) reach({graph_.steps() - 1, place});
    while (!beyond.empty()) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      frontier = std::exchange(beyond, {});
      effort_.Spend(std::ssize(frontier));
      distance += distance < UINT16_MAX ? 1 : 0;
      for (const Vertex claimed : frontier) {
        const int step = claimed.step;
        graph_.ForEachMove(claimed.place, step - 1, unreached[step - 1],
                           [&](Place from) { reach({step - 1, from}); });
        if (step + 1 < graph_.steps() && unreached[step].Contains(claimed.place)) reach(claimed);
      }
    }
    return absl::OkStatus();
  }

  std::vector<Vertex> NarrowestStep() const {
    std::vector<Vertex> cut;
    for (int step = 0; step < graph_.steps(); ++step) {
      const std::vector<Place> places = viable_[step].List();
      if (step > 0 && places.size() >= cut.size()) continue;
      cut.clear();
      for (const Place place : places) cut.push_back({step, place});
    }
    return cut;
  }

  const StepGraph& graph_;
  const std::vector<PlaceSet>& viable_;
  std::vector<PlaceSet> unused_;
  std::vector<PlaceSet> open_;  // Worth claiming, and not yet claimed in this round.
  std::vector<Links> links_;    // By step and place.
  Effort effort_;
  bool is_first_round_ = true;
  bool is_maximal_ = false;
  std::vector<Displaced> chain_;
};

}  // namespace

absl::StatusOr<Capacity> FindCapacity(const StepGraph& graph, const std::vector<PlaceSet>& viable,
                                      int64_t work_budget, const Context& context) {
  Flow flow(graph, viable, work_budget);
  SKULK_RETURN_IF_ERROR(flow.Solve(context));
  return flow.Result();
}

}  // namespace skulk
