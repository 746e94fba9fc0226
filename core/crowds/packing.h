// Paths from the first step to the last that share no vertex, kept as links between their vertices
// so that they can be cut and rejoined anywhere.
#pragma once

#include <utility>

#include "core/crowds/vertex_set.h"

namespace skulk {

class Packing {
 public:
  // It begins with no paths.
  Packing(const StepGraph& graph, VertexSet viable)
      : graph_(graph),
        places_(graph.end()),
        unused_(std::move(viable)),
        back_(Index({graph.steps(), 0})),
        onwards_(back_.size()) {}

  int64_t size() const { return std::ssize(starts_); }
  // The viable vertices that are on no path.
  const VertexSet& unused() const { return unused_; }
  bool IsUsed(Vertex viable) const { return !unused_.Contains(viable); }

  // Along the path through a used vertex.
  Vertex Before(Vertex used) const {
    return {used.step - 1, graph_.Moved(used.place, back_[Index(used)])};
  }
  Vertex After(Vertex used) const {
    return {used.step + 1, graph_.Moved(used.place, onwards_[Index(used)])};
  }

  // Says that After will soon be asked of it.
  void Prefetch(Vertex used) const { __builtin_prefetch(&onwards_[Index(used)]); }

  // The caller must leave every path whole before anything follows one.
  void Begin(Place start) {
    starts_.push_back(start);
    unused_.Remove({0, start});
  }
  void Link(Vertex from, Vertex to) {
    const StepGraph::Move move = graph_.MoveBetween(from.place, to.place);
    onwards_[Index(from)] = move;
    back_[Index(to)] = {static_cast<int8_t>(-move.columns), static_cast<int8_t>(-move.rows)};
    unused_.Remove(to);
  }
  void Release(Vertex used) { unused_.Add(used); }

  // In the order of their starts.
  std::vector<Trail> Trails() const {
    std::vector<Place> places = starts_;
    std::ranges::sort(places);
    std::vector<Trail> trails(places.size(), {0, std::vector<Place>(graph_.steps())});
    for (int step = 0; step < graph_.steps(); ++step) {
      for (size_t i = 0; i < places.size(); ++i) {
        trails[i].places[step] = std::exchange(places[i], After({step, places[i]}).place);
      }
    }
    return trails;
  }

 private:
  size_t Index(Vertex vertex) const { return vertex.step * places_ + vertex.place; }

  const StepGraph& graph_;
  size_t places_;
  VertexSet unused_;
  std::vector<StepGraph::Move> back_;
  std::vector<StepGraph::Move> onwards_;
  std::vector<Place> starts_;
};

}  // namespace skulk
