#include "core/questions/patches.h"

#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {
namespace {

constexpr size_t kTouchingCells = 9;

std::span<const Cell> NearOffsets() {
  static const std::vector<Cell> offsets = MoveOffsets({.width = 3, .height = 3}, 2.5).value();
  return offsets;
}

}  // namespace

double AreaOf(int64_t cells, const Grid& grid) {
  return TidyProduct(static_cast<double>(cells), grid.cell_size * grid.cell_size);
}

Patch PatchOf(std::span<const Cell> cells, const Grid& grid, absl::FunctionRef<double(Cell)> cost) {
  Patch patch = {AreaOf(std::ssize(cells), grid)};
  Point middle;
  for (const Cell cell : cells) {
    patch.bounds.Add(grid.Centre(cell));
    middle = middle + grid.Centre(cell) / static_cast<double>(cells.size());
  }
  patch.place = std::ranges::min(cells, {}, [&](Cell cell) {
    return std::pair(cost(cell), SquaredLength(grid.Centre(cell) - middle));
  });
  return patch;
}

absl::StatusOr<Board> NeighbourBoard(const SightMap& map, const AnalysisPlan& plan, Body body,
                                     const Context& context) {
  return Board::Create(map, plan.timeline, plan.grid, NearOffsets(), body, context);
}

int64_t PatchesBytes(const AnalysisPlan& plan) {
  return Board::BytesFor(plan.timeline, plan.grid, NearOffsets().size()) +
         plan.grid.Size() * int64_t{2 * sizeof(Cell)};
}

absl::Status ForEachPatch(Board& neighbours, CellSet cells,
                          absl::FunctionRef<uint64_t(Cell)> key_of, const Context& context,
                          absl::FunctionRef<void(std::span<const Cell>)> visit) {
  SKULK_ASSIGN_OR_RETURN(const Moves* moves, neighbours.MovesBetween(0, 0, context));
  std::vector<Cell> patch;
  const auto take = [&](Cell cell) {
    cells.Remove(cell);
    patch.push_back(cell);
  };
  CellSet(cells).ForEach([&](Cell seed) {
    if (!cells.Contains(seed) || context.is_cancelled()) return;
    patch.clear();
    take(seed);
    const uint64_t key = key_of(seed);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (size_t next = 0; next < patch.size(); ++next) {
      const Cell from = patch[next];
      for (size_t move = 1; move < kTouchingCells; ++move) {
        const Cell to = from + NearOffsets()[move];
        if (cells.Contains(to) && key_of(to) == key && moves->IsLegal(cells.grid(), from, move)) {
          take(to);
        }
      }
    }
    visit(patch);
  });
  return context.CheckCancelled();
}

}  // namespace skulk
