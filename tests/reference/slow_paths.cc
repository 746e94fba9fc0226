#include "tests/reference/slow_paths.h"

namespace skulk::reference {

SlowPaths::SlowPaths(const ExplicitGraph& graph, const AnalysisPlan& plan)
    : graph_(graph), grid_(plan.grid), edges_(plan.timeline.steps() - 1) {
  for (int step = 0; step < std::ssize(edges_); ++step) {
    for (int64_t from = 0; from < grid_.Size(); ++from) {
      for (int64_t to = 0; to < grid_.Size() && graph.IsHidden(grid_.CellOf(from), step); ++to) {
        const Cell start = grid_.CellOf(from);
        const Cell end = grid_.CellOf(to);
        if (graph.IsHidden(end, step + 1) && graph.IsMove(start, end, step)) {
          edges_[step].push_back({from, to, {grid_.Centre(start), grid_.Centre(end)}});
        }
      }
    }
  }
}

std::vector<SlowPaths::Best> SlowPaths::LeastWalks() const {
  std::vector<Best> later;
  for (int step = static_cast<int>(edges_.size()); step >= 0; --step) {
    std::vector<Best> best(grid_.Size());
    for (int64_t i = 0; i < grid_.Size(); ++i) {
      best[i].survival = graph_.IsHidden(grid_.CellOf(i), step) ? 1 : 0;
    }
    for (const auto& [from, to, move] : later.empty() ? std::vector<Edge>() : edges_[step]) {
      const Best option = {later[to].survival + 1, later[to].walk + Length(move.Direction())};
      if (std::pair(option.survival, -option.walk) >
          std::pair(best[from].survival, -best[from].walk)) {
        best[from] = option;
      }
    }
    later = best;
  }
  return later;
}

std::vector<double> SlowPaths::LeastReaches() const {
  std::vector<double> later(grid_.Size(), 0);
  for (size_t step = edges_.size(); step-- > 0;) {
    std::vector<double> least(grid_.Size(), kInfinity);
    for (const auto& [from, to, move] : edges_[step]) {
      least[from] = std::min(least[from], std::max(later[to], Length(move.Direction())));
    }
    later = least;
  }
  return later;
}

std::vector<std::set<int64_t>> SlowPaths::Reachable(int64_t start,
                                                    const MoveTest& is_allowed) const {
  std::vector<std::set<int64_t>> reached = {{start}};
  for (int step = 0; step < std::ssize(edges_); ++step) {
    std::set<int64_t> next;
    for (const auto& [from, to, move] : edges_[step]) {
      if (reached[step].contains(from) && is_allowed(step, move)) next.insert(to);
    }
    if (next.empty()) break;
    reached.push_back(next);
  }
  return reached;
}

}  // namespace skulk::reference
