// Hidden paths from one start, to whichever cell and step is asked for.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "core/base/effort.h"
#include "core/grid/step_graph.h"
#include "core/sight/glimpses.h"

namespace skulk {

// It goes back from the end, depth first, through the cells that the start reaches when steps
// alone are judged. A strict search checks a move between its steps only once the earlier end is
// known to be reached, and forgets each cell that no such move leads to. So it is complete, and
// seldom checks much more than the path.
class PathSearch {
 public:
  static constexpr int64_t kCostOfCheck = 200;

  // Backwards, the steps are counted from the last, and any of its cells will do as the start.
  enum class Time { kForwards, kBackwards };

  // With no glimpses, only the steps are judged. `reachable` is the graph's, from the start.
  PathSearch(const StepGraph& graph, std::vector<PlaceSet> reachable, Time time, Glimpses* glimpses,
             int64_t work_budget, const Context& context);
  static int64_t BytesFor(int steps, std::span<const Cell> offsets);

  // All that may still be reached, at each step until there are none.
  std::span<const PlaceSet> reachable() const { return reachable_; }
  // If so, no answer of nothing can be trusted.
  bool GaveUp() const;

  // The place at each step up to this one, or nothing if there is no way. Where there is a choice,
  // the hider makes short moves, and makes them early.
  std::vector<Place> WayTo(int step, Place place);

 private:
  static constexpr size_t kMostLinks = 3'000'000;

  struct Frame {
    Place place;
    size_t first_option;
  };

  static int64_t KeyOf(int step, Place place) { return int64_t{step} << 32 | place; }
  bool IsReached(int step, Place place) const {
    return step == 0 || came_from_.contains(KeyOf(step, place));
  }
  // The graph's step that the move to this one leaves.
  int MoveBefore(int step) const {
    return time_ == Time::kForwards ? step - 1 : graph_.steps() - 1 - step;
  }
  void Open(int step, Place place);
  bool IsHidden(int step, Place from, Place to);

  const StepGraph& graph_;
  std::vector<PlaceSet> reachable_;
  Time time_;
  Glimpses* glimpses_;
  Effort effort_;
  const Context& context_;
  absl::flat_hash_map<int64_t, Place> came_from_;
  std::vector<Frame> frames_;   // One for each step, from the end backwards.
  std::vector<Place> options_;  // Where each of them may have come from, the best last.
};

}  // namespace skulk
