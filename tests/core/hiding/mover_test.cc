#include "core/hiding/mover.h"

#include <oneapi/tbb/task_arena.h>

#include "core/analysis/simulation.h"
#include "core/hiding/lookout.h"
#include "tests/reference/random_experiments.h"
#include "tests/reference/slow_sight.h"
#include "tests/support.h"

namespace skulk {
namespace {

using reference::Experiment;
using reference::RandomExperiment;

constexpr std::array kThesisStrategies = {Strategy::kSimpleGreedy, Strategy::kMaxShadow,
                                          Strategy::kShadowCentering, Strategy::kHybrid};

// Judges the moves into one step against every barrier and every edge.
class Referee {
 public:
  Referee(const Experiment& experiment, int step)
      : plan_(experiment.plan),
        exposure_(experiment.map, plan_.timeline.SceneAt(step), plan_.body.stance,
                  plan_.timeline.ObserversAt(step)),
        barriers_(plan_.timeline.SceneAt(step).MovementBarriers()),
        scene_(plan_.timeline.SceneAt(step)) {
    std::ranges::copy(plan_.timeline.SceneAt(step - 1).MovementBarriers(),
                      std::back_inserter(barriers_));
  }

  bool IsSafe(Point from, Point to) const {
    const auto is_met = [&](const Segment& barrier) {
      return ComeWithin({from, to}, barrier, plan_.body.radius);
    };
    return Distance(from, to) <= plan_.reach * (1 + 1e-9) && scene_.IsClear(to) &&
           std::ranges::none_of(barriers_, is_met) && exposure_.Hides(to, plan_.body.radius);
  }

  Point SimpleGreedy(Point from) const {
    for (int circle = 0; circle <= 32; ++circle) {
      for (int degrees = 0; degrees < (circle == 0 ? 1 : 360); ++degrees) {
        const Point to = from + DirectionOf(degrees) * (plan_.reach * circle / 32);
        if (IsSafe(from, to)) return to;
      }
    }
    return from;
  }

  // The safe points in a row that `degrees` is the middle of, or zero.
  int ArcAround(Point from, int degrees) const {
    const auto run = [&](int turn) {
      int count = 0;
      while (count < 360 && IsSafe(from, from + DirectionOf(degrees + turn * count) * plan_.reach))
        ++count;
      return count;
    };
    const int after = run(1);
    const int before = run(-1);
    return after == 0 || std::abs(after - before) > 1 ? 0 : std::min(after + before - 1, 360);
  }

  int LongestArc(Point from) const {
    int longest = 0;
    for (int degrees = 0, run = 0; degrees < 720; ++degrees) {
      run = IsSafe(from, from + DirectionOf(degrees) * plan_.reach) ? run + 1 : 0;
      longest = std::max(longest, std::min(run, 360));
    }
    return longest;
  }

 private:
  const AnalysisPlan& plan_;
  reference::SlowExposure exposure_;
  std::vector<Segment> barriers_;
  const Scene& scene_;
};

std::vector<Point> SomeStarts(const Experiment& experiment, int every) {
  const SurvivalPlane survival = experiment.Run().outcomes[0].survival;
  std::vector<Point> starts;
  for (int64_t i = 0; i < std::ssize(survival); i += every) {
    if (survival[i] > 0)
      starts.push_back(experiment.plan.grid.Centre(experiment.plan.grid.CellOf(i)));
  }
  return starts;
}

Move FirstMove(const Experiment& experiment, Strategy strategy, Point from,
               const CenteringWeights& weights = {}) {
  const AnalysisPlan& plan = experiment.plan;
  const Timeline& timeline = plan.timeline;
  TableShelf tables(reference::KeptTables(experiment.map));
  Lookout lookout(
      experiment.map,
      {timeline.SceneAt(0), timeline.SceneAt(1), timeline.ObserversAt(1), timeline.step_seconds()},
      tables);
  const Outlook outlook =
      lookout.OutlookFor({strategy, plan.speed, plan.body.radius, plan.body.stance}).value();
  return Mover().Choose(outlook, strategy, {from, plan.body.radius, plan.reach}, weights);
}

TEST(Mover, GreedyMovesAreThoseOfTryingEveryPoint) {
  int threatened = 0;
  for (uint32_t seed = 0; seed < 100; ++seed) {
    const Experiment experiment = RandomExperiment(seed, 2, 2);
    const Referee referee(experiment, 1);
    for (const Point from : SomeStarts(experiment, 7)) {
      SCOPED_TRACE(fmt::format("seed {} from {}", seed, ToString(from)));
      ASSERT_EQ(FirstMove(experiment, Strategy::kSimpleGreedy, from).to,
                referee.SimpleGreedy(from));
      const Move move = FirstMove(experiment, Strategy::kMaxShadow, from);
      if (referee.IsSafe(from, from)) {
        ASSERT_TRUE(move.is_safe && move.to == from);
        continue;
      }
      ++threatened;
      const auto degrees = static_cast<int>(std::lround(DegreesOf(move.to - from)));
      ASSERT_EQ(move.is_safe ? referee.ArcAround(from, degrees) : 0, referee.LongestArc(from));
    }
  }
  EXPECT_GT(threatened, 200);
}

// The guard sees only its own closet, so the shadow is the whole hall.
Experiment HallExperiment() {
  return {Compiled("MULTIPOLYGON (((0 0, 20 0, 20 6, 0 6)), ((30 0, 31 0, 31 1, 30 1)))"),
          {.scenario = {{{Polyline(2, Point{30.5, 0.5})}}}, .speed = 5}};
}

TEST(Mover, CenteringWeighsItsThreeDistances) {
  const auto move = [](Point from, const CenteringWeights& weights) {
    return FirstMove(HallExperiment(), Strategy::kShadowCentering, from, weights).to;
  };
  EXPECT_EQ(move({5, 1.5}, {1, 0, 0}), (Point{5, 2.5}));
  EXPECT_EQ(move({5, 1.5}, {0, 1, 0}), (Point{6, 1.5}));
  EXPECT_EQ(move({2, 2}, {0, 0, 1}), Point(2, 2) + DirectionOf(45));
  EXPECT_EQ(move({10, 3}, {}), (Point{10, 3}));
}

TEST(Mover, HybridCentresUntilItIsThreatened) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    const Experiment experiment = RandomExperiment(seed, 2, 2);
    const Referee referee(experiment, 1);
    for (const Point from : SomeStarts(experiment, 23)) {
      const Strategy like =
          referee.IsSafe(from, from) ? Strategy::kShadowCentering : Strategy::kMaxShadow;
      ASSERT_EQ(FirstMove(experiment, Strategy::kHybrid, from).to,
                FirstMove(experiment, like, from).to);
    }
  }
}

// Returns how many moves there were.
int ExpectSafePathsThatMatchTheBatch(const Experiment& experiment, Strategy strategy, int every) {
  const std::vector<Point> starts = SomeStarts(experiment, every);
  const TableSource tables = reference::KeptTables(experiment.map);
  const std::vector<Fate> fates =
      Simulate(experiment.map, experiment.plan, strategy, starts, tables).value();
  int moves = 0;
  for (size_t i = 0; i < starts.size(); ++i) {
    const Polyline path =
        SimulatePath(experiment.map, experiment.plan, strategy, starts[i], tables).value();
    double walked = 0;
    for (int step = 1; step < std::ssize(path); ++step) {
      EXPECT_TRUE(Referee(experiment, step).IsSafe(path[step - 1], path[step]))
          << ToString(starts[i]) << " at step " << step;
      walked += Distance(path[step - 1], path[step]);
      moves += path[step - 1] != path[step] ? 1 : 0;
    }
    EXPECT_EQ(path.size(), fates[i].survival);
    EXPECT_EQ(walked, fates[i].walked);
  }
  return moves;
}

TEST(Simulation, ThesisStrategiesMakeOnlySafeMoves) {
  for (const Strategy strategy : kThesisStrategies) {
    int moves = 0;
    for (uint32_t seed = 0; seed < 30; ++seed) {
      SCOPED_TRACE(seed);
      moves += ExpectSafePathsThatMatchTheBatch(RandomExperiment(seed, 2, 8), strategy, 23);
    }
    EXPECT_GT(moves, 50);
  }
}

TEST(Simulation, LookaheadMakesOnlySafeMoves) {
  int moves = 0;
  for (uint32_t seed = 1; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    // A fast hider has small tables.
    const Experiment experiment = RandomExperiment(seed, 1, 6, 0.25);
    moves += ExpectSafePathsThatMatchTheBatch(experiment, Strategy::kLookahead, 29);
  }
  EXPECT_GT(moves, 20);
}

// A guard circles a block, and a hider as fast can always keep it between them.
Experiment Chase(const Polyline& route) {
  return {Compiled("POLYGON ((0 0, 12 0, 12 12, 0 12), (4 4, 8 4, 8 8, 4 8))"),
          {.scenario = {{{route, 4}}},
           .speed = 4,
           .strategies = {Strategy::kLookahead, Strategy::kMaxShadow}}};
}

TEST(Simulation, LookaheadNearsTheOptimumAtAnyThreadCount) {
  const Experiment experiment = Chase({{2, 2}, {10, 2}, {10, 10}, {2, 10}, {2, 2}, {2, 10}});
  const AnalysisResult result = experiment.Run();
  EXPECT_GT(result.outcomes[0].rescue_share, 0.85);
  tbb::task_arena(1).execute([&] {
    const AnalysisResult alone = experiment.Run();
    EXPECT_EQ(alone.outcomes[0].survival, result.outcomes[0].survival);
    EXPECT_EQ(alone.outcomes[0].mean_distance, result.outcomes[0].mean_distance);
  });
}

TEST(Simulation, LookaheadDoesNotKnowHowARouteGoesOn) {
  const auto path_until_fork = [](Point end) {
    const Experiment experiment = Chase({{2, 2}, {10, 2}, end});
    Polyline path = SimulatePath(experiment.map, experiment.plan, Strategy::kLookahead, {9, 9},
                                 reference::KeptTables(experiment.map))
                        .value();
    EXPECT_GT(path.size(), 11);
    path.resize(11);
    return path;
  };
  EXPECT_EQ(path_until_fork({10, 10}), path_until_fork({2, 2}));
}

}  // namespace
}  // namespace skulk
