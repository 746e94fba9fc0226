#include <numeric>

#include "core/questions/least_walk.h"
#include "core/sight/glimpses.h"
#include "tests/core/questions/trial.h"

namespace skulk {
namespace {

using reference::SlowPaths;

void ExpectLegalAndHidden(const Trial& trial, const Polyline& places, int64_t start) {
  ASSERT_FALSE(places.empty());
  ASSERT_EQ(places[0], trial.CentreOf(start));
  for (int step = 1; step < std::ssize(places); ++step) {
    const Cell to = Present(trial.grid.CellAt(places[step]));
    ASSERT_TRUE(trial.graph.IsHidden(to, step));
    ASSERT_TRUE(trial.graph.IsMove(Present(trial.grid.CellAt(places[step - 1])), to, step - 1));
  }
}

std::vector<int64_t> SomeStarts(const Trial& trial, size_t count) {
  std::vector<int64_t> starts;
  for (int64_t i = 0; i < trial.grid.Size(); ++i) {
    if (trial.graph.IsHidden(trial.grid.CellOf(i), 0)) starts.push_back(i);
  }
  std::ranges::sort(starts, {}, [](int64_t i) { return i * 7919 % 10007; });
  starts.resize(std::min(starts.size(), count));
  return starts;
}

TEST(HiddenPaths, TheLeastWalkIsTheShortestOfTheLongestLived) {
  int walkers = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial(seed);
    const std::vector<SlowPaths::Best> best = SlowPaths(trial.graph, trial.plan).LeastWalks();
    for (const int64_t start : SomeStarts(trial, 6)) {
      const PathQuestion question = {.kind = PathKind::kLeastWalking,
                                     .from = trial.CentreOf(start)};
      const HiddenPath path = trial.Ask({.paths = {question}}).paths[0];
      ExpectLegalAndHidden(trial, path.places, start);
      ASSERT_EQ(path.places.size(), best[start].survival);
      ASSERT_NEAR(Length(path.places), best[start].walk, 1e-3 * trial.grid.cell_size);
      ASSERT_EQ(path.end,
                best[start].survival == Trial::kSteps ? PathEnd::kLasts : PathEnd::kFound);
      walkers += best[start].walk > 0 ? 1 : 0;

      const AnalysisPlan& plan = trial.plan;
      Board board =
          Board::Create(trial.experiment.map, plan.timeline, plan.grid, plan.offsets, plan.body, {})
              .value();
      const Cell cell = trial.grid.CellOf(start);
      ASSERT_EQ(FindLeastWalkFrom(cell, board, {}, /*remembered_moves=*/3).value(),
                FindLeastWalkFrom(cell, board, {}).value());
    }
  }
  EXPECT_GT(walkers, 60);
}

// The least distance to the goal, and the first step at which it is so.
std::pair<double, int> NearestApproach(const Trial& trial,
                                       std::span<const std::set<int64_t>> reached, int64_t goal) {
  std::pair<int64_t, int> nearest = {INT64_MAX, 0};
  for (int step = 0; step < std::ssize(reached); ++step) {
    for (const int64_t cell : reached[step]) {
      nearest = std::min(nearest,
                         {SquaredLength(trial.grid.CellOf(cell) - trial.grid.CellOf(goal)), step});
    }
  }
  return {std::sqrt(nearest.first) * trial.grid.cell_size, nearest.second};
}

TEST(HiddenPaths, LastAndArriveAsWellAsAnyCould) {
  std::map<PathEnd, int> ends;
  int hops = 0;
  for (uint32_t seed = 0; seed < 100; ++seed) {
    const Trial trial(seed);
    const std::vector<int64_t> cells = SomeStarts(trial, 4);
    const SlowPaths slow(trial.graph, trial.plan);
    Glimpses glimpses(trial.experiment.map, trial.plan.timeline, trial.plan.body.radius,
                      trial.plan.body.stance);
    for (size_t i = 0; i + 1 < cells.size(); ++i) {
      for (const bool strict : {false, true}) {
        SCOPED_TRACE(fmt::format("seed {} start {} strict {}", seed, i, strict));
        const auto reached = slow.Reachable(cells[i], [&](int step, const Segment& move) {
          return !strict || !glimpses.FirstDuring(step, move);
        });
        const Point from = trial.CentreOf(cells[i]);
        const int deadline = Trial::kSteps - 1 - static_cast<int>(i);
        const std::vector<HiddenPath> paths =
            trial
                .Ask({.paths = {{.kind = PathKind::kLongestLived, .from = from, .strict = strict},
                                {.kind = PathKind::kEarliestArrival,
                                 .from = from,
                                 .to = trial.CentreOf(cells[i + 1]),
                                 .deadline = deadline,
                                 .strict = strict}}})
                .paths;
        for (const HiddenPath& path : paths) {
          ExpectLegalAndHidden(trial, path.places, cells[i]);
          ASSERT_FALSE(strict && path.seen_between_steps);
          hops += path.seen_between_steps ? 1 : 0;
          ++ends[path.end];
        }
        ASSERT_EQ(paths[0].places.size(), reached.size());
        const auto [distance, step] = NearestApproach(
            trial, std::span(reached).first(std::min<size_t>(reached.size(), deadline + 1)),
            cells[i + 1]);
        ASSERT_EQ(paths[1].places.size(), step + 1);
        ASSERT_EQ(paths[1].distance_left.value_or(0), distance);
        ASSERT_EQ(paths[1].seconds_to_spare,
                  distance == 0 ? std::optional<double>(deadline - step) : std::nullopt);
      }
    }
  }
  for (const PathEnd end :
       {PathEnd::kLasts, PathEnd::kFound, PathEnd::kArrives, PathEnd::kFallsShort}) {
    EXPECT_GT(ends[end], 50);
  }
  EXPECT_GT(hops, 30);
}

TEST(Recheck, OfEveryStartCountsThoseWhoLastBetweenStepsToo) {
  int in_doubt = 0;
  double lost = 0;
  for (uint32_t seed = 1; seed < 24; seed += seed % 4 == 3 ? 2 : 1) {
    SCOPED_TRACE(seed);
    const Trial trial(seed);
    const SlowPaths slow(trial.graph, trial.plan);
    Glimpses glimpses(trial.experiment.map, trial.plan.timeline, trial.plan.body.radius,
                      trial.plan.body.stance);
    std::map<std::pair<int, Segment>, bool> known;
    const auto is_hidden = [&](int step, const Segment& move) {
      const auto [entry, is_new] = known.try_emplace({step, move});
      if (is_new) entry->second = !glimpses.FirstDuring(step, move);
      return entry->second;
    };
    const auto stays = [&](int step, const Segment& move) {
      return move.from == move.to && is_hidden(step, move);
    };
    const std::vector<uint32_t> optimal = trial.graph.Optimal();
    const std::vector<uint32_t> still = trial.graph.StandingStill();
    double lasting = 0;
    double steps = 0;
    for (int64_t start = 0; start < trial.grid.Size(); ++start) {
      if (optimal[start] == Trial::kSteps &&
          slow.Reachable(start, is_hidden).size() == Trial::kSteps)
        ++lasting;
      if (still[start] > 0) steps += static_cast<double>(slow.Reachable(start, stays).size());
    }
    const auto recheck = [&](int64_t budget) {
      return Present(
          trial.Ask({.recheck = RecheckQuestion{kMaxRecheckSamples, true, budget}}).recheck);
    };
    const Recheck exact = recheck(INT32_MAX);
    const Confirmed moving = Present(exact.optimal_survivors);
    ASSERT_EQ(moving.sampled, std::ranges::count(optimal, Trial::kSteps));
    ASSERT_EQ(moving.low, moving.high);
    ASSERT_NEAR(moving.low * static_cast<double>(moving.sampled), lasting, 1e-6);
    ASSERT_NEAR(exact.still_survival.low * std::reduce(still.begin(), still.end()), steps, 1e-6);
    const Confirmed bounds = Present(recheck(5000).optimal_survivors);
    ASSERT_TRUE(bounds.low <= moving.low && moving.low <= bounds.high);
    in_doubt += bounds.low < bounds.high ? 1 : 0;
    lost += 1 - moving.low;
  }
  EXPECT_GT(in_doubt, 5);
  EXPECT_GT(lost, 0.5);
}

// A beam across a corridor, far thinner than a cell, that lies between two columns of cells.
class Tripwire : public testing::Test {
 protected:
  static HiddenPath Sneak(PathQuestion question, double range = kInfinity) {
    const AnalysisSpec spec = {.scenario = {.patrols = {{.route = Polyline{{5, 0}},
                                                         .headings = {90},
                                                         .cone = {0.01, range}}},
                                            .duration = 10},
                               .speed = 7.5,
                               .cell_size = 0.5};
    const reference::Experiment experiment(Compiled("POLYGON ((0 0, 10 0, 10 3, 0 3))"), spec);
    question.kind = PathKind::kEarliestArrival;
    question.from = Point{1.25, 0.25};
    question.to = Point{9.25, 0.25};
    const Inquiry inquiry =
        PlanInquiry({.paths = {question}}, spec.scenario, experiment.plan, {}).value();
    return Answer(experiment.map, experiment.plan, inquiry, reference::KeptTables(experiment.map))
        .value()
        .paths[0];
  }
};

TEST_F(Tripwire, IsHoppedIfOnlyStepsAreJudged) {
  const HiddenPath path = Sneak({});
  EXPECT_EQ(path.end, PathEnd::kArrives);
  EXPECT_TRUE(path.seen_between_steps);
}

TEST_F(Tripwire, StopsAStrictPath) {
  const HiddenPath path = Sneak({.strict = true});
  EXPECT_EQ(path.end, PathEnd::kFallsShort);
  EXPECT_EQ(path.places.back(), (Point{4.75, 0.25}));
  EXPECT_EQ(path.distance_left, 4.5);
}

TEST_F(Tripwire, IsWalkedRoundIfItIsShort) {
  const HiddenPath path = Sneak({.strict = true}, 2.5);
  EXPECT_EQ(path.end, PathEnd::kArrives);
  EXPECT_FALSE(path.seen_between_steps);
  EXPECT_GT(Length(path.places), 9);
}

TEST_F(Tripwire, ASpentBudgetIsOwnedUpTo) {
  const HiddenPath path = Sneak({.strict = true, .work_budget = 500});
  EXPECT_TRUE(path.cut_short);
  EXPECT_EQ(path.end, PathEnd::kArrives);
  EXPECT_TRUE(path.seen_between_steps);
}

}  // namespace
}  // namespace skulk
