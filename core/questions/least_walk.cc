#include "core/questions/least_walk.h"

#include <deque>

#include "core/grid/relaxation.h"

namespace skulk {
namespace {

// A value is the step at which the hider is found, above how far it is short of the longest walk.
class WalkRule {
 public:
  explicit WalkRule(const Board& board) : steps_(board.timeline().steps()) {
    for (const Cell offset : board.offsets()) {
      lengths_.push_back(std::llround(std::sqrt(SquaredLength(offset)) * kUnitsPerCell));
    }
  }

  uint64_t AtEnd() const { return Cornered(steps_ - 1); }
  static uint64_t Cornered(int step) { return (uint64_t{1} + step) << kWalkBits | kLongestWalk; }
  uint64_t Before(uint64_t value, size_t move) const { return value - lengths_[move]; }

  static uint32_t FoundAt(uint64_t value) { return value >> kWalkBits; }
  static double CellsWalked(uint64_t value) {
    return static_cast<double>(~value & kLongestWalk) / kUnitsPerCell;
  }

 private:
  static constexpr int kUnitsPerCell = 1 << 15;
  static constexpr int kWalkBits = 43;
  static constexpr uint64_t kLongestWalk = (uint64_t{1} << kWalkBits) - 1;
  static_assert(kMaxSteps * (kMaxReachInCells + 1) * kUnitsPerCell < kLongestWalk);

  int steps_;
  std::vector<uint64_t> lengths_;
};

using WalkRelaxation = Relaxation<WalkRule>;

struct MoveMade {
  Cell from;
  uint32_t move;
};

}  // namespace

absl::StatusOr<LeastWalks> FindLeastWalks(Board& board, const Context& context) {
  WalkRelaxation walks(board, WalkRule(board));
  SKULK_RETURN_IF_ERROR(walks.Run(0, context, [](int, std::span<const WalkRelaxation::Change>) {}));
  const Grid& grid = board.grid();
  LeastWalks least = {SurvivalPlane(grid.Size()), CellMap(grid.Size(), kNoValue)};
  board.cells().ForEach([&](Cell cell) {
    if (const std::optional<uint64_t> value = walks.ValueOf(cell)) {
      least.survival[grid.IndexOf(cell)] = WalkRule::FoundAt(*value);
      least.walks[grid.IndexOf(cell)] =
          static_cast<float>(WalkRule::CellsWalked(*value) * grid.cell_size);
    }
  });
  return least;
}

absl::StatusOr<std::vector<Cell>> FindLeastWalkFrom(Cell start, Board& board,
                                                    const Context& context,
                                                    int64_t remembered_moves) {
  std::vector<Cell> path = {start};
  for (;;) {
    // By step from the path's last, with the latest steps dropped if there is no room for them.
    std::deque<std::vector<MoveMade>> moves;
    int64_t count = 0;
    const auto remember = [&](int /*step*/, std::span<const WalkRelaxation::Change> changes) {
      std::vector<MoveMade>& made = moves.emplace_front();
      for (const WalkRelaxation::Change& change : changes) {
        if (change.move != 0) made.push_back({change.cell, change.move});
      }
      made.shrink_to_fit();
      for (count += std::ssize(made); count > remembered_moves && moves.size() > 1;) {
        count -= std::ssize(moves.back());
        moves.pop_back();
      }
    };
    WalkRelaxation walks(board, WalkRule(board));
    const Context quiet = {context.is_cancelled};
    SKULK_RETURN_IF_ERROR(
        walks.Run(static_cast<int>(path.size()) - 1, path.size() == 1 ? context : quiet, remember));
    const size_t survival = WalkRule::FoundAt(walks.ValueOf(path.back()).value_or(0));
    for (; !moves.empty() && path.size() < survival; moves.pop_front()) {
      const auto made = std::ranges::find(moves.front(), path.back(), &MoveMade::from);
      path.push_back(path.back() + board.offsets()[made == moves.front().end() ? 0 : made->move]);
    }
    if (path.size() < survival) continue;
    path.resize(survival);
    return path;
  }
}

int64_t LeastWalkBytes(const Grid& grid, std::span<const Cell> offsets) {
  return WalkRelaxation::BytesFor(grid, offsets) +
         (kRememberedMoves + 3 * grid.Size()) * int64_t{sizeof(MoveMade)};
}

}  // namespace skulk
