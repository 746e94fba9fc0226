#include "core/analysis/starts.h"

#include <queue>

#include "core/base/status.h"
#include "core/geometry/predicates.h"

namespace skulk {
namespace {

CellSet CellsOn(const Level& level, TriangleFilter include, const Grid& grid) {
  Canvas canvas(grid);
  canvas.Fill(BoundaryOf(level.mesh(), include), [&](Point point) {
    return std::ranges::any_of(level.locator().Touching(point), include);
  });
  CellSet cells(grid);
  cells.Add(canvas.Take());
  return cells;
}

// Among the cells that are near enough for the point to be beside them, and not across a barrier.
std::optional<Cell> NearestCell(Point point, const CellSet& cells, const Scene& scene,
                                double radius) {
  const Grid& grid = cells.grid();
  const double near = 2 * (radius + grid.cell_size);
  std::vector<Segment> barriers = scene.MovementBarriers();
  std::erase_if(barriers,
                [&](const Segment& b) { return SquaredDistance(b, point) > near * near; });
  std::optional<Cell> nearest;
  double least = near;
  cells.ForEach([&](Cell cell) {
    const Segment walk = {point, grid.Centre(cell)};
    if (Distance(walk.from, walk.to) < least &&
        std::ranges::none_of(barriers, [&](const Segment& b) { return Touch(walk, b); })) {
      nearest = cell;
      least = Distance(walk.from, walk.to);
    }
  });
  return nearest;
}

}  // namespace

CellSet CellsIn(const Level& region, const Grid& grid) {
  const Scene scene(region);
  return CellsOn(region, [&](uint32_t triangle) { return scene.IsOpen(triangle); }, grid);
}

absl::StatusOr<CellSet> CellsReachableFrom(Point point, Board& board, const Context& context) {
  CellSet open = board.cells();
  open.Remove(board.ClosedAt(0));
  CellSet reached(board.grid());
  const std::optional<Cell> seed =
      NearestCell(point, open, board.timeline().SceneAt(0), board.body().radius);
  if (!seed) return reached;

  SKULK_ASSIGN_OR_RETURN(const Moves* moves, board.MovesBetween(0, 0, context));
  std::queue<Cell> frontier({*seed});
  reached.Add(*seed);
  for (int64_t count = 0; !frontier.empty(); frontier.pop()) {
    if (++count % 4096 == 0) SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    const Cell from = frontier.front();
    for (size_t i = 1; i < board.offsets().size(); ++i) {
      const Cell to = from + board.offsets()[i];
      if (!reached.Contains(to) && open.Contains(to) && moves->IsLegal(board.grid(), from, i)) {
        reached.Add(to);
        frontier.push(to);
      }
    }
  }
  return reached;
}

CellSet SealedOffCells(const Board& board) {
  const Timeline& timeline = board.timeline();
  const Level& level = timeline.SceneAt(0).level();
  const FloorParts parts = Scene::CommonTo(timeline.scenes()).FindParts();
  if (parts.areas.size() < 2) return CellSet(board.grid());

  std::vector<bool> is_patrolled(parts.areas.size());
  for (int step = 0; step < timeline.steps(); ++step) {
    for (const Observer& observer : timeline.ObserversAt(step)) {
      for (const uint32_t triangle : level.locator().Touching(observer.position)) {
        if (parts.of_triangle[triangle] != kNone) is_patrolled[parts.of_triangle[triangle]] = true;
      }
    }
  }
  // Observers may all be on water, or on a ledge.
  if (std::ranges::none_of(is_patrolled, std::identity())) is_patrolled[parts.Largest()] = true;
  const auto is_sealed = [&](uint32_t triangle) {
    return parts.of_triangle[triangle] != kNone && !is_patrolled[parts.of_triangle[triangle]];
  };
  return CellsOn(level, is_sealed, board.grid());
}

}  // namespace skulk
