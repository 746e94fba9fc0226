#include "server/report/page/rehearsal.h"

#include "core/analysis/playbook.h"
#include "core/analysis/simulation.h"
#include "core/base/status.h"

namespace skulk::page {
namespace {

absl::Status PlayOptimal(const SightMap& map, const AnalysisPlan& plan,
                         std::span<const Cell> starts, Troupe& troupe, const Context& context) {
  SKULK_ASSIGN_OR_RETURN(const Playbook playbook, Playbook::Build(map, plan, context));
  SKULK_ASSIGN_OR_RETURN(
      Board board, Board::Create(map, plan.timeline, plan.grid, plan.offsets, plan.body, context));
  std::vector<Cell> cells(starts.begin(), starts.end());
  for (int step = 1; step < plan.timeline.steps(); ++step) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    SKULK_ASSIGN_OR_RETURN(const Moves* moves, board.MovesBetween(step - 1, step, context));
    for (size_t hider = 0; hider < cells.size(); ++hider) {
      const uint32_t goal = playbook.FoundAt(starts[hider], 0);
      if (std::cmp_less_equal(goal, step)) continue;
      // The shortest move that loses nothing; the first offset is staying.
      for (size_t i = 0; i < plan.offsets.size(); ++i) {
        const Cell to = cells[hider] + plan.offsets[i];
        if (playbook.FoundAt(to, step) < goal || !moves->IsLegal(plan.grid, cells[hider], i)) {
          continue;
        }
        cells[hider] = to;
        break;
      }
      troupe.Record(hider, step, plan.grid.Centre(cells[hider]));
    }
  }
  return absl::OkStatus();
}

absl::Status PlayReactive(const SightMap& map, const AnalysisPlan& plan, Strategy strategy,
                          std::span<const Cell> starts, const TableSource& tables, Troupe& troupe,
                          const Context& context) {
  Polyline places(starts.size());
  std::ranges::transform(starts, places.begin(), [&](Cell cell) { return plan.grid.Centre(cell); });
  return Simulate(map, plan, strategy, places, tables, context,
                  std::bind_front(&Troupe::Record, &troupe))
      .status();
}

}  // namespace

absl::StatusOr<Troupe> Rehearse(const SightMap& map, const AnalysisPlan& plan, Strategy strategy,
                                std::span<const Cell> starts, const Frames& frames,
                                const TableSource& tables, const Context& context) {
  Troupe troupe(frames, starts.size());
  if (starts.empty()) return troupe;
  for (size_t hider = 0; hider < starts.size(); ++hider) {
    troupe.Record(hider, 0, plan.grid.Centre(starts[hider]));
  }
  SKULK_RETURN_IF_ERROR(IsReactive(strategy)
                            ? PlayReactive(map, plan, strategy, starts, tables, troupe, context)
                            : PlayOptimal(map, plan, starts, troupe, context));
  return troupe;
}

int64_t RehearsalBytes(const AnalysisPlan& plan, Strategy strategy, int starts) {
  return strategy == Strategy::kOptimal ? Playbook::BytesToBuild(plan)
                                        : SimulationBytes(strategy, starts);
}

}  // namespace skulk::page
