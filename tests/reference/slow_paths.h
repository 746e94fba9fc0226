// Paths through the cell-by-step graph, by trying every edge at every step.
#pragma once

#include <functional>
#include <set>

#include "tests/reference/explicit_graph.h"

namespace skulk::reference {

// Cells are indices in the grid.
class SlowPaths {
 public:
  SlowPaths(const ExplicitGraph& graph, const AnalysisPlan& plan);

  struct Best {
    uint32_t survival = 0;
    double walk = 0;
  };
  std::vector<Best> LeastWalks() const;
  // The longest move that each cell's hider must make to last; infinite if it cannot.
  std::vector<double> LeastReaches() const;
  // At each step until there are none.
  using MoveTest = std::function<bool(int step, const Segment& move)>;
  std::vector<std::set<int64_t>> Reachable(int64_t start, const MoveTest& is_allowed) const;

 private:
  struct Edge {
    int64_t from;
    int64_t to;
    Segment move;
  };

  const ExplicitGraph& graph_;
  const Grid& grid_;
  std::vector<std::vector<Edge>> edges_;  // From each step to the next, between hidden cells.
};

}  // namespace skulk::reference
