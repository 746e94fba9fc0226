#include "core/analysis/playbook.h"

#include "core/base/status.h"
#include "core/grid/sweep.h"

namespace skulk {
namespace {

constexpr int kStepBits = 24;
static_assert(kMaxSteps < 1 << kStepBits);

uint64_t PackChange(Cell cell, int step, uint32_t value) {
  const uint64_t place = cell.row % kTileHeight * kTileWidth + cell.column % kTileWidth;
  return (place << kStepBits | step) << kStepBits | value;
}

}  // namespace

Playbook::Playbook(CellSet cells, uint32_t steps)
    : cells_(std::move(cells)),
      steps_(steps),
      changes_(cells_.grid().TileCount()),
      bytes_(std::ssize(changes_) * int64_t{sizeof(Tile) + sizeof(std::vector<uint64_t>)}) {}

absl::StatusOr<Playbook> Playbook::Build(const SightMap& map, const AnalysisPlan& plan,
                                         const Context& context) {
  SKULK_ASSIGN_OR_RETURN(
      Board board, Board::Create(map, plan.timeline, plan.grid, plan.offsets, plan.body, context));
  const int steps = plan.timeline.steps();
  Playbook playbook(board.cells(), steps);
  Sweep<uint32_t> sweep(board, board.cells(), steps);
  SKULK_RETURN_IF_ERROR(board.VisitBackwards(
      0, steps - 1, context, [&](int step, const SparseCells& exposed) -> absl::Status {
        SKULK_RETURN_IF_ERROR(sweep.StepBack(step, exposed, step + 1, context));
        sweep.ForEachChange([&](Cell cell, uint32_t value) {
          playbook.changes_[plan.grid.TileOf(cell)].push_back(PackChange(cell, step, value));
          playbook.bytes_ += sizeof(uint64_t);
        });
        if (playbook.bytes_ <= kMaxPlaybookBytes) return absl::OkStatus();
        return TooLarge("its optimal moves take over {} MiB; use larger cells or fewer steps",
                        kMaxPlaybookBytes >> 20);
      }));
  for (std::vector<uint64_t>& changes : playbook.changes_) {
    changes.shrink_to_fit();
    std::ranges::sort(changes);
  }
  return playbook;
}

int64_t Playbook::BytesToBuild(const AnalysisPlan& plan) {
  // A growing vector takes up to twice its size.
  return plan.timeline.Bytes() + Board::BytesFor(plan.timeline, plan.grid, plan.offsets.size()) +
         Sweep<uint32_t>::BytesFor(plan.grid, plan.offsets) + 2 * kMaxPlaybookBytes;
}

uint32_t Playbook::FoundAt(Cell cell, int step) const {
  if (!cells_.Contains(cell)) return 0;
  const std::vector<uint64_t>& changes = changes_[cells_.grid().TileOf(cell)];
  const uint64_t wanted = PackChange(cell, step, 0);
  const auto change = std::ranges::lower_bound(changes, wanted);
  if (change == changes.end() || (*change ^ wanted) >> 2 * kStepBits != 0) return steps_;
  return *change & ((1 << kStepBits) - 1);
}

}  // namespace skulk
