// What the capacity finds a word at a time, found a vertex at a time.
#pragma once

#include <map>
#include <set>

#include "core/crowds/capacity.h"

namespace skulk::slow {

// For each step, the cells on some path from the first step to the last that avoids `barred`.
inline std::vector<std::vector<Place>> Viable(const StepGraph& graph,
                                              std::span<const Vertex> barred = {}) {
  std::vector<PlaceSet> viable;
  viable.reserve(graph.steps());
  for (int step = 0; step < graph.steps(); ++step) viable.push_back(graph.HiddenAt(step));
  for (const auto [step, place] : barred) viable[step].Remove(place);
  const auto keep_joined = [&](int step, int other) {
    for (const Place place : viable[step].List()) {
      if (graph.NearestMove(place, std::min(step, other), viable[other]) < 0) {
        viable[step].Remove(place);
      }
    }
  };
  for (int step = graph.steps() - 2; step >= 0; --step) keep_joined(step, step + 1);
  for (int step = 1; step < graph.steps(); ++step) keep_joined(step, step - 1);
  std::vector<std::vector<Place>> lists(viable.size());
  std::ranges::transform(viable, lists.begin(), &PlaceSet::List);
  return lists;
}

inline bool AreDisjointPaths(const StepGraph& graph, std::span<const Trail> trails) {
  std::set<Vertex> taken;
  for (const auto& [first_step, places] : trails) {
    if (first_step != 0 || std::ssize(places) != graph.steps()) return false;
    if (!graph.HiddenAt(0).Contains(places[0])) return false;
    for (int step = 0; step < graph.steps(); ++step) {
      const auto is_next = [&](Place to) { return to == places[step]; };
      if (step > 0 && !graph.FindMove(places[step - 1], step - 1, graph.HiddenAt(step), is_next)) {
        return false;
      }
      if (!taken.insert({step, places[step]}).second) return false;
    }
  }
  return true;
}

// The vertices that the residual graph of `trails` can leave for the last step, but not enter.
inline std::vector<Vertex> LatestCut(const StepGraph& graph, std::span<const Trail> trails) {
  std::map<Vertex, const Trail*> owners;
  for (const Trail& trail : trails) {
    for (int step = 0; step < graph.steps(); ++step) owners[{step, trail.places[step]}] = &trail;
  }
  const int last = graph.steps() - 1;
  std::vector<PlaceSet> not_left;
  not_left.reserve(graph.steps());
  for (int step = 0; step <= last; ++step) not_left.push_back(graph.HiddenAt(step));
  std::set<Vertex> cut;
  std::vector<Vertex> pending;
  const auto leave = [&](Vertex vertex) {
    if (!not_left[vertex.step].Contains(vertex.place)) return;
    not_left[vertex.step].Remove(vertex.place);
    const auto owner = owners.find(vertex);
    if (owner == owners.end()) {
      pending.push_back(vertex);
      return;
    }
    cut.insert(vertex);
    if (vertex.step < last) {
      pending.push_back({vertex.step + 1, owner->second->places[vertex.step + 1]});
    }
  };
  for (const Place place : graph.HiddenAt(last).List()) leave({last, place});
  while (!pending.empty()) {
    const Vertex entered = pending.back();
    pending.pop_back();
    leave(entered);
    cut.erase(entered);
    if (entered.step == 0) continue;
    const int before = entered.step - 1;
    graph.ForEachMove(entered.place, before, not_left[before],
                      [&](Place from) { leave({before, from}); });
  }
  return {cut.begin(), cut.end()};
}

}  // namespace skulk::slow
