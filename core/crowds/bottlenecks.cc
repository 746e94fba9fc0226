#include "core/crowds/bottlenecks.h"

namespace skulk {

std::vector<Bottleneck> FindBottlenecks(const StepGraph& graph, std::span<const Vertex> cut) {
  std::vector<Bottleneck> bottlenecks;
  std::vector<bool> is_reached(cut.size());
  std::vector<Vertex> pending;
  const auto reach_between = [&](Vertex first, Vertex last) {
    for (auto each = std::ranges::lower_bound(cut, first); each != cut.end() && *each <= last;
         ++each) {
      if (!is_reached[each - cut.begin()]) pending.push_back(*each);
      is_reached[each - cut.begin()] = true;
    }
  };
  const int reach = graph.reach();
  for (const Vertex seed : cut) {
    Bottleneck bottleneck;
    for (reach_between(seed, seed); !pending.empty(); ++bottleneck.hiders) {
      const auto [step, place] = pending.back();
      pending.pop_back();
      const Cell cell = graph.CellOf(place);
      bottleneck.first_step = std::min(bottleneck.first_step, step);
      bottleneck.last_step = std::max(bottleneck.last_step, step);
      bottleneck.area.Add(graph.grid().Centre(cell));
      for (int near = step - 1; near <= step + 1; ++near) {
        for (int row = -reach; row <= reach; ++row) {
          reach_between({near, graph.PlaceOf(cell + Cell{-reach, row})},
                        {near, graph.PlaceOf(cell + Cell{reach, row})});
        }
      }
    }
    if (bottleneck.hiders > 0) bottlenecks.push_back(bottleneck);
  }
  std::ranges::stable_sort(bottlenecks, std::greater(), &Bottleneck::hiders);
  return bottlenecks;
}

}  // namespace skulk
