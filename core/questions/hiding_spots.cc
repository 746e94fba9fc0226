#include "core/questions/hiding_spots.h"

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/questions/least_walk.h"

namespace skulk {
namespace {

std::tuple<int64_t, bool, double> RankOfSpot(const HidingSpot& spot) {
  return {-int64_t{spot.survival}, spot.least_walk > 0, -spot.patch.area};
}

CellMap RanksOf(const Ranking<HidingSpot>& ranking, std::span<const uint32_t> numbers) {
  CellMap by_number(ranking.count + 1, kNoValue);
  for (size_t i = 0; i < ranking.items.size(); ++i) {
    by_number[ranking.items[i].number] = static_cast<float>(i + 1);
  }
  CellMap ranks(numbers.size());
  std::ranges::transform(numbers, ranks.begin(), [&](uint32_t each) { return by_number[each]; });
  return ranks;
}

}  // namespace

absl::Status Validate(const SpotQuestion& question) {
  SKULK_RETURN_IF_ERROR(CheckNotNegative("min_seconds", question.min_seconds.value_or(0)));
  return CheckNotNegative("min_area", question.min_area);
}

absl::StatusOr<HidingSpots> FindHidingSpots(const SpotQuestion& question, Board& board,
                                            Board& neighbours, std::span<const uint32_t> still,
                                            const Context& context) {
  const Grid& grid = board.grid();
  const Timeline& timeline = board.timeline();
  SKULK_ASSIGN_OR_RETURN(LeastWalks least, FindLeastWalks(board, context));
  const double min_seconds = question.min_seconds.value_or(timeline.Duration() / 2);
  const double least_survival = StepsToCover(min_seconds, timeline.step_seconds()) + 1;
  CellSet lasting(grid);
  board.cells().ForEach([&](Cell cell) {
    const int64_t index = grid.IndexOf(cell);
    if (still[index] == 0) {
      least.walks[index] = kNoValue;
    } else if (least.survival[index] >= least_survival) {
      lasting.Add(cell);
    }
  });

  const auto walk_of = [&](Cell cell) -> double { return least.walks[grid.IndexOf(cell)]; };
  const auto kind_of = [&](Cell cell) {
    return uint64_t{2} * least.survival[grid.IndexOf(cell)] + (walk_of(cell) > 0 ? 1 : 0);
  };
  Ranker ranker(RankOfSpot);
  std::vector<uint32_t> numbers(grid.Size());
  uint32_t count = 0;
  const auto add = [&](std::span<const Cell> cells) {
    HidingSpot spot = {PatchOf(cells, grid, walk_of)};
    if (spot.patch.area < question.min_area) return;
    spot.survival = least.survival[grid.IndexOf(spot.patch.place)];
    spot.least_walk = walk_of(spot.patch.place);
    spot.still_survival = still[grid.IndexOf(spot.patch.place)];
    spot.number = ++count;
    for (const Cell cell : cells) {
      spot.mean_walk += walk_of(cell) / static_cast<double>(cells.size());
      numbers[grid.IndexOf(cell)] = spot.number;
    }
    ranker.Add(spot);
  };
  SKULK_RETURN_IF_ERROR(ForEachPatch(neighbours, std::move(lasting), kind_of, context, add));
  HidingSpots spots = {.ranking = ranker.Finish(), .walks = std::move(least.walks)};
  spots.ranks = RanksOf(spots.ranking, numbers);
  return spots;
}

}  // namespace skulk
