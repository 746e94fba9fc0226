#include "core/grid/board.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "core/base/status.h"
#include "core/sight/view.h"

namespace skulk {
namespace {

// Enough for a door that opens and shuts: either state, and the change between them.
constexpr int64_t kMostRecentMoves = 3;

int64_t SparseBytes(const Grid& grid) { return grid.TileCount() * int64_t{sizeof(PlacedTile)}; }

int StepsPerBatch(const Grid& grid) {
  constexpr int64_t kBatchBytes = 16 << 20;
  return static_cast<int>(std::clamp<int64_t>(kBatchBytes / SparseBytes(grid), 4, 128));
}

CellSet ClearCells(const Scene& scene, const Grid& grid, double radius) {
  const std::vector<Segment> barriers = scene.MovementBarriers();
  Canvas canvas(grid);
  canvas.Fill(barriers, [&](Point point) { return scene.IsClear(point); });
  CellSet cells(grid);
  cells.Add(canvas.Take());
  if (radius > 0) {
    for (const Segment& barrier : barriers) canvas.Trace(barrier, radius);
    cells.Remove(canvas.Take());
  }
  return cells;
}

SparseCells Difference(const CellSet& a, const CellSet& b) {
  SparseCells difference;
  for (int index = 0; index < a.grid().TileCount(); ++index) {
    if (const Tile tile = a[index] - b[index]; !tile.IsEmpty()) difference.push_back({index, tile});
  }
  return difference;
}

// Draws the centres that are within `radius` of the view.
void Draw(const View& view, double radius, Canvas& canvas) {
  const Disc range = {view.eye(), view.range()};
  std::vector<Segment> edges;
  for (const BoundaryPiece& piece : view.BoundaryIgnoringRange()) edges.push_back(piece.ends);
  canvas.Fill(edges, [&](Point point) { return view.Contains(point); }, range);
  if (radius == 0) return;

  bool has_arc = false;
  for (const BoundaryPiece& piece : view.Boundary()) {
    if (piece.kind == BoundaryPiece::Kind::kArc) {
      has_arc = true;
    } else {
      canvas.Trace(piece.ends, radius);
    }
  }
  if (has_arc) {
    canvas.FillRim(range, radius, [&](Point point) { return view.ReachesRangeTowards(point); });
  }
}

}  // namespace

Board::Board(const SightMap& map, const Timeline& timeline, const Grid& grid,
             std::span<const Cell> offsets, Body body)
    : map_(&map), timeline_(&timeline), offsets_(offsets), body_(body), cells_(grid) {}

absl::StatusOr<Board> Board::Create(const SightMap& map, const Timeline& timeline, const Grid& grid,
                                    std::span<const Cell> offsets, Body body,
                                    const Context& context) {
  Board board(map, timeline, grid, offsets, body);
  const std::vector<Scene>& scenes = timeline.scenes();
  for (const Scene& scene : scenes) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    board.cells_.Add(Difference(ClearCells(scene, grid, body.radius), board.cells_));
  }
  board.closed_.resize(scenes.size());
  for (size_t i = 0; scenes.size() > 1 && i < scenes.size(); ++i) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    board.closed_[i] = Difference(board.cells_, ClearCells(scenes[i], grid, body.radius));
  }
  return board;
}

int64_t Board::BytesFor(const Timeline& timeline, const Grid& grid, size_t offset_count) {
  const int64_t scenes = std::ssize(timeline.scenes());
  const int64_t canvases = tbb::this_task_arena::max_concurrency() + 1;
  const int64_t masks =
      (scenes == 1 ? 1 : kMostRecentMoves) * static_cast<int64_t>(offset_count + 1);
  return SparseBytes(grid) * (2 + scenes + 2 * canvases + StepsPerBatch(grid) + masks);
}

SparseCells Board::ExposedAt(int step, Canvas& canvas) const {
  Viewer viewer(*map_, timeline_->SceneAt(step), body_.stance);
  for (const Observer& observer : timeline_->ObserversAt(step)) {
    Draw(View(viewer, observer), body_.radius, canvas);
  }
  canvas.Add(ClosedAt(step));
  return canvas.Take(&cells_);
}

absl::Status Board::VisitBackwards(int first, int last, StepVisitor visit) const {
  tbb::enumerable_thread_specific<Canvas> canvases([&] { return Canvas(grid()); });
  std::vector<SparseCells> batch(StepsPerBatch(grid()));
  for (int top = last; top >= first; top -= static_cast<int>(batch.size())) {
    const int count = std::min(static_cast<int>(batch.size()), top - first + 1);
    tbb::parallel_for(0, count, [&](int i) { batch[i] = ExposedAt(top - i, canvases.local()); });
    for (int i = 0; i < count; ++i) SKULK_RETURN_IF_ERROR(visit(top - i, batch[i]));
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
  for (const auto& [known, moves] : recent_moves_) {
    if (known == scenes) return &moves;
  }
  std::vector<Segment> barriers = timeline_->scenes()[scenes.first].MovementBarriers();
  if (scenes.second != scenes.first) {
    std::ranges::copy(timeline_->scenes()[scenes.second].MovementBarriers(),
                      std::back_inserter(barriers));
    std::ranges::sort(barriers);
    barriers.erase(std::ranges::unique(barriers).begin(), barriers.end());
  }
  if (std::ssize(recent_moves_) == kMostRecentMoves) recent_moves_.pop_front();
  SKULK_ASSIGN_OR_RETURN(Moves moves,
                         Moves::Find(cells_, offsets_, barriers, body_.radius, context));
  return &recent_moves_.emplace_back(scenes, std::move(moves)).second;
}

}  // namespace skulk
