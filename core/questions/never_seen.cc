#include "core/questions/never_seen.h"

#include "core/analysis/starts.h"
#include "core/base/status.h"

namespace skulk {
namespace {

double RankOfPart(const NeverSeen::Part& part) { return -part.patch.area; }

}  // namespace

absl::StatusOr<NeverSeen> FindNeverSeen(const SightMap& map, const AnalysisPlan& plan,
                                        const Context& context) {
  const Grid& grid = plan.grid;
  SKULK_ASSIGN_OR_RETURN(Board board, NeighbourBoard(map, plan, {0, plan.body.stance}, context));
  SKULK_ASSIGN_OR_RETURN(CellSet cells, ChooseStarts(plan, board, board.cells(), context));
  NeverSeen found = {.floor_area = AreaOf(cells.Count(), grid),
                     .map = CellMap(grid.Size(), kNoValue)};
  cells.ForEach([&](Cell cell) { found.map[grid.IndexOf(cell)] = 0; });

  const int steps = plan.timeline.steps();
  SKULK_RETURN_IF_ERROR(
      board.VisitBackwards(0, steps - 1, context, [&](int step, const SparseCells& exposed) {
        cells.Remove(exposed);
        context.report_progress(static_cast<double>(steps - step) / steps);
        return absl::OkStatus();
      }));
  cells.ForEach([&](Cell cell) { found.map[grid.IndexOf(cell)] = 1; });

  Ranker ranker(RankOfPart);
  const auto alike = [](Cell /*cell*/) { return 0; };
  SKULK_RETURN_IF_ERROR(ForEachPatch(
      board, std::move(cells), alike, context,
      [&](std::span<const Cell> patch) { ranker.Add({PatchOf(patch, grid, alike)}); }));
  found.ranking = ranker.Finish();
  return found;
}

}  // namespace skulk
