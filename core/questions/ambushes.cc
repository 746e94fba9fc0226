#include "core/questions/ambushes.h"

#include <queue>

#include "core/analysis/starts.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/grid/cells_near.h"

namespace skulk {
namespace {

using DistanceVisitor = absl::FunctionRef<void(Cell, double distance)>;

// Dijkstra's search, on a plane that it leaves as it found it.
class Walks {
 public:
  explicit Walks(Board& board) : board_(board), grid_(board.grid()) {}

  absl::Status Visit(Point centre, double limit, int step, const Context& context,
                     DistanceVisitor visit) {
    distances_.resize(grid_.Size(), kInfinity);
    SKULK_ASSIGN_OR_RETURN(const Moves* moves, board_.MovesBetween(step, step, context));
    CellSet open = board_.cells();
    open.Remove(board_.ClosedAt(step));
    using Entry = std::pair<double, int64_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto offer = [&](Cell cell, double distance) {
      if (distance > limit || distance >= distances_[grid_.IndexOf(cell)]) return;
      distances_[grid_.IndexOf(cell)] = distance;
      queue.emplace(distance, grid_.IndexOf(cell));
    };
    const Scene& scene = board_.timeline().SceneAt(step);
    if (const std::optional<Cell> first = NearestCell(centre, open, scene, board_.body().radius)) {
      offer(*first, Distance(centre, grid_.Centre(*first)));
    }
    std::vector<int64_t> settled;
    while (!queue.empty()) {
      const auto [distance, index] = queue.top();
      queue.pop();
      if (distance > distances_[index]) continue;
      settled.push_back(index);
      const Cell from = grid_.CellOf(index);
      visit(from, distance);
      for (size_t move = 1; move < board_.offsets().size(); ++move) {
        const Cell offset = board_.offsets()[move];
        if (!open.Contains(from + offset) || !moves->IsLegal(grid_, from, move)) continue;
        offer(from + offset, distance + grid_.cell_size * std::sqrt(SquaredLength(offset)));
      }
    }
    for (const int64_t index : settled) distances_[index] = kInfinity;
    return absl::OkStatus();
  }

 private:
  Board& board_;
  const Grid& grid_;
  std::vector<double> distances_;
};

absl::StatusOr<std::vector<Approach>> FindApproaches(const AmbushQuestion& question, Board& board,
                                                     std::span<const uint32_t> still,
                                                     const Context& context) {
  const Grid& grid = board.grid();
  const Timeline& timeline = board.timeline();
  std::vector<Approach> approaches(grid.Size());
  Walks walks(board);
  for (int step = 0; step < timeline.steps(); ++step) {
    const std::span<const Observer> observers = timeline.ObserversAt(step);
    for (int patrol = 0; patrol < std::ssize(observers); ++patrol) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      const Point position = observers[patrol].position;
      if (step > 0 && timeline.SceneIndexAt(step) == timeline.SceneIndexAt(step - 1) &&
          position == timeline.ObserversAt(step - 1)[patrol].position) {
        continue;
      }
      const auto note = [&](Cell cell, double distance) {
        const int64_t index = grid.IndexOf(cell);
        if (std::cmp_less(still[index], std::max(step, 1))) return;
        if (distance < approaches[index].distance) approaches[index] = {distance, step, patrol};
      };
      if (question.on_foot) {
        SKULK_RETURN_IF_ERROR(walks.Visit(position, question.distance, step, context, note));
      } else {
        ForEachCellNear(position, question.distance, grid, note);
      }
    }
    context.report_progress(static_cast<double>(step + 1) / timeline.steps());
  }
  return approaches;
}

double RankOfAmbush(const Ambush& ambush) { return -ambush.patch.area; }

}  // namespace

absl::Status Validate(const AmbushQuestion& question) {
  return CheckPositive("distance", question.distance);
}

absl::StatusOr<Ambushes> FindAmbushes(const AmbushQuestion& question, Board& neighbours,
                                      std::span<const uint32_t> still, const Context& context) {
  const Grid& grid = neighbours.grid();
  SKULK_ASSIGN_OR_RETURN(const std::vector<Approach> approaches,
                         FindApproaches(question, neighbours, still, context));
  const auto distance_of = [&](Cell cell) { return approaches[grid.IndexOf(cell)].distance; };
  Ambushes found = {.distances = CellMap(grid.Size(), kNoValue),
                    .waits = std::vector<uint32_t>(grid.Size())};
  CellSet cells(grid);
  neighbours.cells().ForEach([&](Cell cell) {
    if (distance_of(cell) == kInfinity) return;
    cells.Add(cell);
    found.waits[grid.IndexOf(cell)] = std::max(approaches[grid.IndexOf(cell)].step, 1);
    found.distances[grid.IndexOf(cell)] = static_cast<float>(distance_of(cell));
  });

  Ranker ranker(RankOfAmbush);
  const auto add = [&](std::span<const Cell> each) {
    const Patch patch = PatchOf(each, grid, distance_of);
    ranker.Add({patch, approaches[grid.IndexOf(patch.place)]});
  };
  SKULK_RETURN_IF_ERROR(
      ForEachPatch(neighbours, std::move(cells), [](Cell /*cell*/) { return 0; }, context, add));
  found.ranking = ranker.Finish();
  return found;
}

int64_t AmbushBytes(const Grid& grid) {
  return grid.Size() * int64_t{sizeof(Approach) + 4 * sizeof(double)};
}

}  // namespace skulk
