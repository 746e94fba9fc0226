#include "core/questions/path_search.h"

namespace skulk {

PathSearch::PathSearch(const StepGraph& graph, std::vector<PlaceSet> reachable, Time time,
                       Glimpses* glimpses, int64_t work_budget, const Context& context)
    : graph_(graph),
      reachable_(std::move(reachable)),
      time_(time),
      glimpses_(glimpses),
      effort_(work_budget),
      context_(context) {}

int64_t PathSearch::BytesFor(int steps, std::span<const Cell> offsets) {
  // A growing table or vector takes up to three times its size.
  return 3 * (int64_t{kMostLinks * 2 * sizeof(int64_t)} +
              steps * static_cast<int64_t>(offsets.size() * sizeof(Place) + sizeof(Frame)));
}

bool PathSearch::GaveUp() const {
  return effort_.IsSpent() || came_from_.size() > kMostLinks || context_.is_cancelled();
}

void PathSearch::Open(int step, Place place) {
  const size_t first = options_.size();
  frames_.push_back({place, first});
  graph_.ForEachMove(place, MoveBefore(step), reachable_[step - 1],
                     [&](Place from) { options_.push_back(from); });
  effort_.Spend(static_cast<int64_t>(options_.size() - first) + 1);
  const Cell cell = graph_.CellOf(place);
  std::ranges::sort(std::span(options_).subspan(first), std::greater(), [&](Place from) {
    return std::pair(SquaredLength(graph_.CellOf(from) - cell), from);
  });
}

bool PathSearch::IsHidden(int step, Place from, Place to) {
  if (glimpses_ == nullptr) return true;
  effort_.Spend(kCostOfCheck);
  const Grid& grid = graph_.grid();
  const Segment move = {grid.Centre(graph_.CellOf(from)), grid.Centre(graph_.CellOf(to))};
  return !glimpses_->FirstDuring(MoveBefore(step + 1),
                                 time_ == Time::kForwards ? move : move.Reversed());
}

std::vector<Place> PathSearch::WayTo(int step, Place place) {
  if (!reachable_[step].Contains(place) || GaveUp()) return {};
  if (!IsReached(step, place)) Open(step, place);
  while (!frames_.empty()) {
    if (GaveUp()) return {};
    const auto [to, first_option] = frames_.back();
    const int before = step - static_cast<int>(frames_.size());
    if (options_.size() == first_option) {
      reachable_[before + 1].Remove(to);
      frames_.pop_back();
      continue;
    }
    const Place from = options_.back();
    const bool may_be_reached = reachable_[before].Contains(from);
    if (may_be_reached && !IsReached(before, from)) {
      Open(before, from);
    } else if (may_be_reached && IsHidden(before, from, to)) {
      came_from_[KeyOf(before + 1, to)] = from;
      options_.resize(first_option);
      frames_.pop_back();
    } else {
      options_.pop_back();
    }
  }
  if (!IsReached(step, place)) return {};
  std::vector<Place> way(step + 1, place);
  for (int i = step; i > 0; --i) way[i - 1] = came_from_.at(KeyOf(i, way[i]));
  return way;
}

}  // namespace skulk
