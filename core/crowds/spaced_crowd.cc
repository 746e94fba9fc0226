#include "core/crowds/spaced_crowd.h"

#include "core/base/status.h"

namespace skulk {
namespace {

// Depth first, staying where it can. Room only ever shrinks, so a dead end is removed for good.
std::vector<Place> FindWay(const StepGraph& graph, Place start, std::vector<PlaceSet>& room) {
  std::vector<Place> way = {start};
  while (!way.empty() && std::ssize(way) < graph.steps()) {
    const int step = static_cast<int>(way.size()) - 1;
    if (const Place next = graph.NearestMove(way.back(), step, room[step + 1]); next >= 0) {
      way.push_back(next);
    } else {
      room[step].Remove(way.back());
      way.pop_back();
    }
  }
  return way;
}

void RemoveAround(const StepGraph& graph, Place centre, double cells, PlaceSet& room) {
  const Grid& grid = graph.grid();
  const auto [column, row] = graph.CellOf(centre);
  room.Remove(centre);
  const Span rows = grid.RowsBetween(row - cells, row + cells);
  const Span columns = grid.ColumnsBetween(column - cells, column + cells);
  for (int j = rows.first; j <= rows.last; ++j) {
    for (int i = columns.first; i <= columns.last; ++i) {
      const Point offset = {static_cast<double>(i - column), static_cast<double>(j - row)};
      if (SquaredLength(offset) < cells * cells) room.Remove(graph.PlaceOf({i, j}));
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<Trail>> FindSpacedCrowd(const StepGraph& graph,
                                                   std::vector<PlaceSet> viable, double spacing,
                                                   const Context& context) {
  // Bodies that just touch are apart, whatever the rounding.
  const double cells = spacing / graph.grid().cell_size * (1 - 1e-9);
  std::vector<Trail> trails;
  for (const Place start : viable[0].List()) {
    if (!viable[0].Contains(start)) continue;
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    std::vector<Place> way = FindWay(graph, start, viable);
    for (size_t step = 0; step < way.size(); ++step)
      RemoveAround(graph, way[step], cells, viable[step]);
    if (!way.empty()) trails.push_back({0, std::move(way)});
  }
  return trails;
}

}  // namespace skulk
