#include "core/grid/board.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "core/base/status.h"

namespace skulk {
namespace {

int64_t SparseBytes(const Grid& grid) { return grid.TileCount() * int64_t{sizeof(PlacedTile)}; }

int StepsPerBatch(const Grid& grid) {
  constexpr int64_t kBatchBytes = 16 << 20;
  return static_cast<int>(std::clamp<int64_t>(kBatchBytes / SparseBytes(grid), 4, 128));
}

void TraceAll(std::span<const Segment> segments, double radius, const Context& context,
              Canvas& canvas) {
  for (const Segment& segment : segments) {
    if (radius == 0 || context.is_cancelled()) return;
    canvas.Trace(segment, radius);
  }
}

// Draws the centres that the barriers of `scene` take from those of `base`, which has fewer.
void DrawClosed(const Scene& base, const Scene& scene, double radius, const Context& context,
                Canvas& canvas) {
  const Mesh& mesh = scene.level().mesh();
  std::vector<Segment> changed;
  std::vector<Segment> added;
  for (uint32_t edge = 0; edge < mesh.EdgeCount(); ++edge) {
    if (scene.StopsMovement(edge) == base.StopsMovement(edge)) continue;
    changed.push_back(mesh.Edge(edge));
    if (scene.StopsMovement(edge)) added.push_back(mesh.Edge(edge));
  }
  canvas.Fill(changed, [&](Point point) { return !scene.IsClear(point); });
  TraceAll(added, radius, context, canvas);
}

// Draws the centres that are within `radius` of the view.
void Draw(const View& view, double radius, const Context& context, Canvas& canvas) {
  const Disc range = {view.eye(), view.range()};
  std::vector<Segment> edges;
  for (const BoundaryPiece& piece : view.BoundaryIgnoringRange()) edges.push_back(piece.ends);
  canvas.Fill(edges, [&](Point point) { return view.Contains(point); }, range);
  if (radius == 0) return;

  const std::vector<BoundaryPiece> boundary = view.Boundary();
  edges.clear();
  for (const BoundaryPiece& piece : boundary) {
    if (piece.kind != BoundaryPiece::Kind::kArc) edges.push_back(piece.ends);
  }
  TraceAll(edges, radius, context, canvas);
  if (edges.size() < boundary.size()) {
    canvas.FillRim(range, radius, [&](Point point) { return view.ReachesRangeTowards(point); });
  }
}

}  // namespace

Board::Board(const SightMap& map, const Timeline& timeline, const Grid& grid,
             std::span<const Cell> offsets, Body body)
    : map_(&map),
      timeline_(&timeline),
      offsets_(offsets),
      body_(body),
      cells_(grid),
      moves_(grid) {}

absl::StatusOr<Board> Board::Create(const SightMap& map, const Timeline& timeline, const Grid& grid,
                                    std::span<const Cell> offsets, Body body,
                                    const Context& context) {
  Board board(map, timeline, grid, offsets, body);
  SKULK_RETURN_IF_ERROR(board.FindCells(context));
  return board;
}

absl::Status Board::FindCells(const Context& context) {
  const std::vector<Scene>& scenes = timeline_->scenes();
  const Scene base = Scene::CommonTo(scenes);
  const std::vector<Segment> barriers = base.MovementBarriers();
  Canvas canvas(grid());
  canvas.Fill(barriers, [&](Point point) { return base.IsClear(point); });
  cells_.Add(canvas.Take());
  TraceAll(barriers, body_.radius, context, canvas);
  cells_.Remove(canvas.Take());

  CellSet always_closed = cells_;
  for (const Scene& scene : scenes) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    if (scenes.size() > 1) DrawClosed(base, scene, body_.radius, context, canvas);
    CellSet closed(grid());
    closed.Add(closed_.emplace_back(canvas.Take(&cells_)));
    always_closed.KeepOnly(closed);
  }
  for (int tile = 0; tile < grid().TileCount(); ++tile)
    cells_[tile] = cells_[tile] - always_closed[tile];
  for (SparseCells& closed : closed_) {
    canvas.Add(closed);
    closed = canvas.Take(&cells_);
  }
  return context.CheckCancelled();
}

int64_t Board::BytesFor(const Timeline& timeline, const Grid& grid, size_t offset_count) {
  const int64_t scenes = std::ssize(timeline.scenes());
  const int64_t canvases = tbb::this_task_arena::max_concurrency() + 1;
  const auto masks = static_cast<int64_t>(offset_count + 1);
  return SparseBytes(grid) * (2 + scenes + 2 * canvases + StepsPerBatch(grid) + masks);
}

std::vector<View> Board::ViewsAt(int step, const Context& context) const {
  Viewer viewer(*map_, timeline_->SceneAt(step), body_.stance);
  std::vector<View> views;
  for (const Observer& observer : timeline_->ObserversAt(step)) {
    if (!context.is_cancelled()) views.emplace_back(viewer, observer);
  }
  return views;
}

SparseCells Board::ExposedTo(std::span<const View> views, int step, Canvas& canvas,
                             const Context& context) const {
  for (const View& view : views) {
    if (!context.is_cancelled()) Draw(view, body_.radius, context, canvas);
  }
  canvas.Add(ClosedAt(step));
  return canvas.Take(&cells_);
}

SparseCells Board::ExposedAt(int step, Canvas& canvas, const Context& context) const {
  return ExposedTo(ViewsAt(step, context), step, canvas, context);
}

absl::Status Board::VisitBackwards(int first, int last, const Context& context,
                                   StepVisitor visit) const {
  return VisitBackwards(
      std::array{this}, first, last, context,
      [&](int step, std::span<const SparseCells> exposed) { return visit(step, exposed[0]); });
}

absl::Status Board::VisitBackwards(std::span<const Board* const> boards, int first, int last,
                                   const Context& context, StepsVisitor visit) {
  const Grid& grid = boards[0]->grid();
  tbb::enumerable_thread_specific<Canvas> canvases([&] { return Canvas(grid); });
  std::vector batch(StepsPerBatch(grid), std::vector<SparseCells>(boards.size()));
  for (int top = last; top >= first; top -= static_cast<int>(batch.size())) {
    const int count = std::min(static_cast<int>(batch.size()), top - first + 1);
    tbb::parallel_for(0, count, [&](int i) {
      const std::vector<View> views = boards[0]->ViewsAt(top - i, context);
      std::ranges::transform(boards, batch[i].begin(), [&](const Board* board) {
        return board->ExposedTo(views, top - i, canvases.local(), context);
      });
    });
    for (int i = 0; i < count; ++i) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      SKULK_RETURN_IF_ERROR(visit(top - i, batch[i]));
    }
  }
  return absl::OkStatus();
}

Board::ScenePair Board::ScenesOf(int step, int other_step) const {
  const int last = timeline_->steps() - 1;
  return std::minmax({timeline_->SceneIndexAt(std::min(step, last)),
                      timeline_->SceneIndexAt(std::min(other_step, last))});
}

absl::StatusOr<const Moves*> Board::MovesBetween(int step, int other_step, const Context& context) {
  const ScenePair scenes = ScenesOf(step, other_step);
  if (scenes == scenes_of_moves_) return &moves_;
  const auto stops = [&](const ScenePair& pair, uint32_t edge) {
    return timeline_->scenes()[pair.first].StopsMovement(edge) ||
           (pair.second != pair.first && timeline_->scenes()[pair.second].StopsMovement(edge));
  };
  const Mesh& mesh = map_->level().mesh();
  std::vector<Segment> barriers;
  std::vector<Segment> changed;
  for (uint32_t edge = 0; edge < mesh.EdgeCount(); ++edge) {
    const bool is_barrier = stops(scenes, edge);
    if (is_barrier) barriers.push_back(mesh.Edge(edge));
    if (is_barrier != (scenes_of_moves_ && stops(*scenes_of_moves_, edge))) {
      changed.push_back(mesh.Edge(edge));
    }
  }
  SKULK_RETURN_IF_ERROR(moves_.Update(cells_, offsets_, barriers, changed, body_.radius, context));
  scenes_of_moves_ = scenes;
  return &moves_;
}

}  // namespace skulk
