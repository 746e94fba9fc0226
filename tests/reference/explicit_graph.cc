#include "tests/reference/explicit_graph.h"

#include <map>

#include "core/geometry/predicates.h"
#include "tests/reference/slow_sight.h"

namespace skulk::reference {
namespace {

bool IsClearOf(std::span<const Segment> barriers, const Segment& move, double radius) {
  return std::ranges::none_of(barriers,
                              [&](const Segment& b) { return ComeWithin(move, b, radius); });
}

bool IsOnWalkableFloor(const Scene& scene, Point point) {
  for (uint32_t triangle = 0; triangle < scene.level().mesh().TriangleCount(); ++triangle) {
    if (scene.IsWalkable(triangle) && scene.level().mesh().Contains(triangle, point)) return true;
  }
  return false;
}

}  // namespace

ExplicitGraph::ExplicitGraph(const SightMap& map, const AnalysisPlan& plan)
    : plan_(plan), is_cell_(plan.grid.Size()) {
  const Grid& grid = plan.grid;
  const double radius = plan.body.radius;
  std::vector<std::vector<bool>> fits;
  for (const Scene& scene : plan.timeline.scenes()) {
    barriers_.push_back(scene.MovementBarriers());
    fits.emplace_back(grid.Size());
    for (int64_t i = 0; i < grid.Size(); ++i) {
      const Point centre = grid.Centre(grid.CellOf(i));
      fits.back()[i] =
          IsOnWalkableFloor(scene, centre) && IsClearOf(barriers_.back(), {centre, centre}, radius);
      if (fits.back()[i]) is_cell_[i] = true;
    }
  }

  for (int step = 0; step < plan.timeline.steps(); ++step) {
    const Scene& scene = plan.timeline.SceneAt(step);
    std::vector<bool>& hidden = hidden_.emplace_back(fits[plan.timeline.SceneIndexAt(step)]);
    const SlowExposure exposure(map, scene, plan.body.stance, plan.timeline.ObserversAt(step));
    for (int64_t i = 0; i < grid.Size(); ++i) {
      hidden[i] = hidden[i] && exposure.Hides(grid.Centre(grid.CellOf(i)), radius);
    }
  }
}

int64_t ExplicitGraph::CellCount() const { return std::ranges::count(is_cell_, true); }

int64_t ExplicitGraph::HiddenCount(int step) const {
  return std::ranges::count(hidden_[step], true);
}

bool ExplicitGraph::IsMove(Cell from, Cell to, int step) const {
  if (from == to) return true;
  const Segment move = {plan_.grid.Centre(from), plan_.grid.Centre(to)};
  const auto is_clear_at = [&](int when) {
    return IsClearOf(barriers_[plan_.timeline.SceneIndexAt(when)], move, plan_.body.radius);
  };
  return Length(move.Direction()) <= plan_.reach * (1 + 1e-9) && is_clear_at(step) &&
         is_clear_at(step + 1);
}

std::vector<uint32_t> ExplicitGraph::StandingStill() const {
  std::vector<uint32_t> survival(plan_.grid.Size());
  for (size_t i = 0; i < survival.size(); ++i) {
    while (survival[i] < hidden_.size() && hidden_[survival[i]][i]) ++survival[i];
  }
  return survival;
}

std::vector<uint32_t> ExplicitGraph::Optimal() const {
  const Grid& grid = plan_.grid;
  const int far = static_cast<int>(plan_.reach / grid.cell_size) + 1;
  using Edges = std::vector<std::pair<int64_t, int64_t>>;
  const auto edges_after = [&](int step) {
    Edges edges;
    for (int64_t i = 0; i < grid.Size(); ++i) {
      for (int k = 0; is_cell_[i] && k < (2 * far + 1) * (2 * far + 1); ++k) {
        const Cell to = grid.CellOf(i) + Cell{k % (2 * far + 1) - far, k / (2 * far + 1) - far};
        if (grid.Holds(to) && IsMove(grid.CellOf(i), to, step))
          edges.emplace_back(i, grid.IndexOf(to));
      }
    }
    return edges;
  };

  // The number of vertices on the longest path from each vertex of a step.
  std::vector<uint32_t> longest(hidden_.back().begin(), hidden_.back().end());
  std::map<std::pair<int, int>, Edges> by_scenes;
  for (int step = plan_.timeline.steps() - 2; step >= 0; --step) {
    Edges& edges =
        by_scenes[{plan_.timeline.SceneIndexAt(step), plan_.timeline.SceneIndexAt(step + 1)}];
    if (edges.empty()) edges = edges_after(step);
    std::vector<uint32_t> earlier(grid.Size());
    for (const auto& [from, to] : edges) {
      if (hidden_[step][from]) earlier[from] = std::max(earlier[from], 1 + longest[to]);
    }
    longest = earlier;
  }
  return longest;
}

}  // namespace skulk::reference
