#include "core/questions/least_speed.h"

#include <map>

#include "core/base/numbers.h"
#include "core/grid/relaxation.h"

namespace skulk {
namespace {

// A value is how far the square of the longest move is short of kStill, or zero if none will do.
class SpeedRule {
 public:
  static constexpr uint64_t kStill = UINT32_MAX;

  explicit SpeedRule(std::span<const Cell> offsets) {
    for (const Cell offset : offsets) values_.push_back(kStill - SquaredLength(offset));
  }

  static uint64_t AtEnd() { return kStill; }
  static uint64_t Cornered(int /*step*/) { return 0; }
  uint64_t Before(uint64_t value, size_t move) const { return std::min(value, values_[move]); }

 private:
  std::vector<uint64_t> values_;
};

using Speeds = Relaxation<SpeedRule>;

}  // namespace

absl::StatusOr<LeastSpeeds> FindLeastSpeeds(const SightMap& map, const AnalysisPlan& plan,
                                            std::span<const uint32_t> still,
                                            const Context& context) {
  const Grid& grid = plan.grid;
  SKULK_ASSIGN_OR_RETURN(Board board,
                         Board::Create(map, plan.timeline, grid, plan.offsets, plan.body, context));
  Speeds speeds(board, SpeedRule(plan.offsets));
  SKULK_RETURN_IF_ERROR(speeds.Run(0, context, [](int, std::span<const Speeds::Change>) {}));

  const double cell_speed = grid.cell_size / plan.timeline.step_seconds();
  LeastSpeeds least = {.max_speed = plan.speed, .map = CellMap(grid.Size(), kNoValue)};
  std::map<double, int64_t> counts = {{0, 0}};
  board.cells().ForEach([&](Cell cell) {
    if (still[grid.IndexOf(cell)] == 0) return;
    const uint64_t value = speeds.ValueOf(cell).value_or(0);
    const double speed = value == 0 ? kInfinity : std::sqrt(SpeedRule::kStill - value) * cell_speed;
    least.map[grid.IndexOf(cell)] = static_cast<float>(speed);
    if (value != 0) ++counts[speed];
  });
  int64_t survivors = 0;
  for (const auto& [speed, count] : counts) {
    least.rungs.emplace_back(TidyProduct(speed, 1), survivors += count);
  }
  return least;
}

int64_t LeastSpeedBytes(const AnalysisPlan& plan) {
  return Board::BytesFor(plan.timeline, plan.grid, plan.offsets.size()) +
         Speeds::BytesFor(plan.grid, plan.offsets);
}

}  // namespace skulk
