#include "core/questions/recheck.h"

#include <numbers>

#include "core/base/status.h"
#include "core/crowds/viable.h"
#include "core/questions/path_search.h"

namespace skulk {

absl::Status Validate(const RecheckQuestion& question) {
  if (question.samples >= 1 && question.samples <= kMaxRecheckSamples) return absl::OkStatus();
  return InvalidArgument("samples: got {}; give 1 to {}", question.samples, kMaxRecheckSamples);
}

// One from each of so many equal runs of the cells. Its place in the run goes round by the golden
// ratio, or the samples of a square room would line up.
std::vector<int64_t> Rechecker::Sample(const Grid& grid, Claim claim) const {
  int64_t count = 0;
  for (int64_t index = 0; index < grid.Size(); ++index) count += claim(index) > 0 ? 1 : 0;
  const int64_t wanted = std::min(question_.samples, count);
  const auto rank_of = [&](int64_t run) {
    const int64_t first = run * count / wanted;
    const int64_t length = (run + 1) * count / wanted - first;
    const double turn = std::fmod(static_cast<double>(run + 1) * std::numbers::phi, 1);
    return first + static_cast<int64_t>(turn * static_cast<double>(length));
  };
  std::vector<int64_t> sample;
  for (int64_t index = 0, rank = 0; std::ssize(sample) < wanted; ++index) {
    if (claim(index) > 0 && rank++ == rank_of(std::ssize(sample))) sample.push_back(index);
  }
  return sample;
}

absl::StatusOr<Confirmed> Rechecker::Standing(const Board& board, Claim claim, Share share) const {
  const Grid& grid = board.grid();
  Glimpses glimpses(map_, board.timeline(), board.body().radius, board.body().stance);
  std::vector<int64_t> hidden = Sample(grid, claim);
  Confirmed confirmed = {std::ssize(hidden)};
  double claimed = 0;
  for (const int64_t index : hidden) claimed += share == Share::kOfSteps ? claim(index) : 1;
  double lost = 0;
  for (uint32_t steps = 1; !hidden.empty(); ++steps) {
    SKULK_RETURN_IF_ERROR(context_.CheckCancelled());
    std::erase_if(hidden, [&](int64_t index) {
      if (claim(index) == steps) return true;
      const Point place = grid.Centre(grid.CellOf(index));
      if (!glimpses.FirstDuring(static_cast<int>(steps) - 1, {place, place})) return false;
      lost += share == Share::kOfSteps ? claim(index) - steps : 1;
      return true;
    });
  }
  if (lost > 0) confirmed.low = confirmed.high = 1 - lost / claimed;
  return confirmed;
}

absl::StatusOr<Confirmed> Rechecker::Moving(Board& board, const Survival& survival) const {
  const Grid& grid = board.grid();
  const int steps = board.timeline().steps();
  const std::vector<int64_t> starts = Sample(
      grid, [&](int64_t index) { return std::cmp_equal(survival.optimal[index], steps) ? 1 : 0; });
  if (starts.empty()) return Confirmed();

  SKULK_ASSIGN_OR_RETURN(const StepGraph graph,
                         StepGraph::Of(board, survival.hidden_at_start, context_));
  SKULK_ASSIGN_OR_RETURN(std::vector<PlaceSet> viable, FindViable(graph, context_));
  std::ranges::reverse(viable);
  Glimpses glimpses(map_, board.timeline(), board.body().radius, board.body().stance);
  PathSearch search(graph, std::move(viable), PathSearch::Time::kBackwards, &glimpses,
                    question_.work_budget, context_);
  double lasting = 0;
  double doubtful = 0;
  for (const int64_t start : starts) {
    if (!search.WayTo(steps - 1, graph.PlaceOf(grid.CellOf(start))).empty()) {
      ++lasting;
    } else if (search.GaveUp()) {
      ++doubtful;
    }
  }
  SKULK_RETURN_IF_ERROR(context_.CheckCancelled());
  const auto count = static_cast<double>(starts.size());
  return Confirmed{std::ssize(starts), lasting / count, (lasting + doubtful) / count};
}

}  // namespace skulk
