// The cell-by-step graph with every vertex and edge tested on its own.
#pragma once

#include <vector>

#include "core/analysis/plan.h"

namespace skulk::reference {

class ExplicitGraph {
 public:
  ExplicitGraph(const SightMap& map, const AnalysisPlan& plan);

  int64_t CellCount() const;
  int64_t HiddenCount(int step) const;
  bool IsHidden(Cell cell, int step) const { return hidden_[step][plan_.grid.IndexOf(cell)]; }
  // From `step` to the next.
  bool IsMove(Cell from, Cell to, int step) const;

  std::vector<uint32_t> StandingStill() const;
  std::vector<uint32_t> Optimal() const;

 private:
  const AnalysisPlan& plan_;
  std::vector<std::vector<Segment>> barriers_;  // By scene.
  std::vector<bool> is_cell_;
  std::vector<std::vector<bool>> hidden_;
};

}  // namespace skulk::reference
