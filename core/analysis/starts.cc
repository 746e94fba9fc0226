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

// The cells that legal moves reach from the cell nearest to `point`, with the switches as at step
// 0.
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

}  // namespace

CellSet CellsIn(const Level& region, const Grid& grid) {
  const Scene scene(region);
  return CellsOn(region, [&](uint32_t triangle) { return scene.IsOpen(triangle); }, grid);
}

std::optional<Cell> NearestCell(Point point, const CellSet& cells, const Scene& scene,
                                double radius) {
  const Grid& grid = cells.grid();
  double least = 2 * (radius + grid.cell_size);
  const std::vector<Segment> barriers = scene.MovementBarriersNear(point, least);
  // A point on a barrier is beside the cells on either side.
  const double head_start = scene.IsClear(point) ? 0 : scene.level().Hair();
  const Point low = grid.InCells(point - Point{least, least});
  const Point high = grid.InCells(point + Point{least, least});
  const Span rows = grid.RowsBetween(low.y, high.y);
  const Span columns = grid.ColumnsBetween(low.x, high.x);
  std::optional<Cell> nearest;
  for (int row = rows.first; row <= rows.last; ++row) {
    for (int column = columns.first; column <= columns.last; ++column) {
      const Point centre = grid.Centre({column, row});
      if (!cells.Contains({column, row}) || Distance(point, centre) >= least) continue;
      const Segment walk = {StepTowards(point, centre, head_start), centre};
      if (std::ranges::any_of(barriers, [&](const Segment& b) { return Touch(walk, b); })) continue;
      nearest = {column, row};
      least = Distance(point, centre);
    }
  }
  return nearest;
}

absl::StatusOr<CellSet> ChooseStarts(const AnalysisPlan& plan, Board& board, CellSet cells,
                                     const Context& context) {
  if (plan.start_region) cells.KeepOnly(CellsIn(*plan.start_region, plan.grid));
  if (plan.reachable_from) {
    SKULK_ASSIGN_OR_RETURN(const CellSet reachable,
                           CellsReachableFrom(*plan.reachable_from, board, context));
    cells.KeepOnly(reachable);
  }
  return cells;
}

absl::Status KeepStarts(const AnalysisPlan& plan, Board& board, Survival& survival,
                        const Context& context) {
  SKULK_ASSIGN_OR_RETURN(CellSet starts,
                         ChooseStarts(plan, board, survival.hidden_at_start, context));
  for (int tile = 0; tile < plan.grid.TileCount(); ++tile) {
    (survival.hidden_at_start[tile] - starts[tile])
        .ForEach(plan.grid.OriginOf(tile), [&](Cell cell) {
          survival.standing_still[plan.grid.IndexOf(cell)] = 0;
          survival.optimal[plan.grid.IndexOf(cell)] = 0;
        });
  }
  survival.hidden_at_start = std::move(starts);
  return absl::OkStatus();
}

CellSet SealedOffCells(const Board& board) {
  const Timeline& timeline = board.timeline();
  const Level& level = timeline.level();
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
