#include <numeric>
#include <random>

#include "core/geometry/predicates.h"
#include "core/grid/distance_field.h"
#include "tests/core/questions/trial.h"

namespace skulk {
namespace {

using reference::SlowPaths;

bool IsWalk(const Trial& trial, int64_t from, int64_t to, int step, int64_t longest_square) {
  if (SquaredLength(trial.grid.CellOf(from) - trial.grid.CellOf(to)) > longest_square) return false;
  const Segment move = {trial.CentreOf(from), trial.CentreOf(to)};
  return std::ranges::none_of(
      trial.plan.timeline.SceneAt(step).MovementBarriers(),
      [&](const Segment& barrier) { return ComeWithin(move, barrier, trial.plan.body.radius); });
}

// Each cell's patch, as its lowest cell. Cells with the key 0 are in none.
std::map<int64_t, int64_t> SlowPatches(const Trial& trial, const std::vector<int64_t>& keys) {
  std::map<int64_t, int64_t> patches;
  for (int64_t cell = 0; cell < trial.grid.Size(); ++cell) {
    if (keys[cell] == 0) continue;
    patches[cell] = cell;
    for (int64_t other = 0; other < cell; ++other) {
      if (keys[other] != keys[cell] || !IsWalk(trial, cell, other, 0, 2)) continue;
      const auto [kept, merged] = std::minmax({patches[cell], patches[other]});
      for (auto& entry : patches) entry.second = entry.second == merged ? kept : entry.second;
    }
  }
  return patches;
}

TEST(HidingSpots, AreThePatchesOfStartsThatFareAlike) {
  int moving = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial(seed);
    const double cell_size = trial.grid.cell_size;
    const HidingSpots found = Present(trial.Ask({.spots = SpotQuestion{.min_seconds = 3}}).spots);
    const std::vector<SlowPaths::Best> best = SlowPaths(trial.graph, trial.plan).LeastWalks();
    std::vector<int64_t> keys(best.size());
    for (size_t i = 0; i < best.size(); ++i) {
      ASSERT_EQ(std::isnan(found.walks[i]), best[i].survival == 0);
      if (best[i].survival > 0) {
        ASSERT_NEAR(found.walks[i], best[i].walk, 1e-3 * cell_size);
      }
      if (best[i].survival > 3) keys[i] = 2 * best[i].survival + (best[i].walk > 0 ? 1 : 0);
      ASSERT_EQ(std::isnan(found.ranks[i]), keys[i] == 0);
    }

    std::map<int64_t, std::vector<double>> walks_by_patch;
    for (const auto& [cell, patch] : SlowPatches(trial, keys)) {
      ASSERT_EQ(found.ranks[cell], found.ranks[patch]);
      walks_by_patch[patch].push_back(best[cell].walk);
    }
    ASSERT_EQ(found.ranking.count, walks_by_patch.size());
    for (const auto& [patch, walks] : walks_by_patch) {
      const HidingSpot& spot = found.ranking.items[static_cast<size_t>(found.ranks[patch]) - 1];
      const auto count = static_cast<double>(walks.size());
      EXPECT_EQ(spot.survival, best[patch].survival);
      EXPECT_NEAR(spot.patch.area / (cell_size * cell_size), count, 1e-6);
      EXPECT_NEAR(spot.least_walk, std::ranges::min(walks), 1e-3 * cell_size);
      EXPECT_NEAR(spot.mean_walk, std::reduce(walks.begin(), walks.end()) / count,
                  1e-3 * cell_size);
      EXPECT_EQ(spot.still_survival,
                trial.graph.StandingStill()[trial.grid.IndexOf(spot.patch.place)]);
      moving += spot.least_walk > 0 ? 1 : 0;
    }
    EXPECT_TRUE(
        std::ranges::is_sorted(found.ranking.items, std::greater(), [](const HidingSpot& spot) {
          return std::tuple(spot.survival, spot.least_walk == 0, spot.patch.area);
        }));
  }
  EXPECT_GT(moving, 60);
}

TEST(NeverSeen, IsWhereAHiderOfNoSizeCanStandThroughout) {
  double total = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial(seed);
    const NeverSeen found = Present(trial.Ask({.never_seen = true}).never_seen);
    AnalysisPlan of_point = trial.plan;
    of_point.body.radius = 0;
    const reference::ExplicitGraph graph(trial.experiment.map, of_point);
    const std::vector<uint32_t> still = graph.StandingStill();
    for (size_t i = 0; i < still.size(); ++i)
      ASSERT_EQ(found.map[i] == 1, still[i] == Trial::kSteps);
    const double cell_area = trial.grid.cell_size * trial.grid.cell_size;
    EXPECT_EQ(std::llround(found.ranking.area / cell_area),
              std::ranges::count(still, Trial::kSteps));
    EXPECT_EQ(std::llround(found.floor_area / cell_area), graph.CellCount());
    total += found.ranking.area / cell_area;
  }
  EXPECT_GT(total, 500);
}

TEST(Ambushes, AreStartsThatAnObserverNearsBeforeSeeingThem) {
  int cells = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial(seed);
    const double limit = 2.7 * trial.grid.cell_size;
    const Ambushes found = Present(trial.Ask({.ambushes = AmbushQuestion{limit}}).ambushes);
    const Ambushes on_foot = Present(trial.Ask({.ambushes = AmbushQuestion{limit, true}}).ambushes);
    std::vector<int64_t> keys(trial.grid.Size());
    for (int64_t i = 0; i < trial.grid.Size(); ++i) {
      double nearest = kInfinity;
      for (int step = 0; step < Trial::kSteps; ++step) {
        if (!trial.graph.IsHidden(trial.grid.CellOf(i), std::max(step - 1, 0))) break;
        for (const Observer& observer : trial.plan.timeline.ObserversAt(step)) {
          nearest = std::min(nearest, Distance(observer.position, trial.CentreOf(i)));
        }
      }
      keys[i] = nearest <= limit ? 1 : 0;
      cells += nearest <= limit ? 1 : 0;
      ASSERT_THAT(
          found.distances[i],
          testing::NanSensitiveFloatEq(nearest <= limit ? static_cast<float>(nearest) : kNoValue));
      ASSERT_FALSE(on_foot.distances[i] < nearest * (1 - 1e-6));
    }
    EXPECT_EQ(found.ranking.count, std::ranges::count_if(SlowPatches(trial, keys), [](auto entry) {
                return entry.first == entry.second;
              }));
    for (const auto& [patch, approach] : found.ranking.items) {
      const Point observer =
          trial.plan.timeline.ObserversAt(approach.step)[approach.patrol].position;
      EXPECT_EQ(approach.distance, Distance(observer, trial.grid.Centre(patch.place)));
    }
  }
  EXPECT_GT(cells, 500);
}

TEST(Ambushes, OnFootGoRoundWalls) {
  const AnalysisSpec spec = {.scenario = {{{Polyline{{0.5, 0.5}}}}}, .speed = 5, .cell_size = 1};
  const reference::Experiment experiment(
      Compiled(
          R"({"floors": [{"rect": [[0, 0], [2, 4]]}], "barriers": [{"line": [[1, 0], [1, 3]]}]})"),
      spec);
  const auto behind_wall = [&](AmbushQuestion question) {
    const Inquiry inquiry =
        PlanInquiry({.ambushes = question}, spec.scenario, experiment.plan, {}).value();
    return Present(Answer(experiment.map, experiment.plan, inquiry,
                          reference::KeptTables(experiment.map))
                       .value()
                       .ambushes)
        .distances[1];
  };
  EXPECT_EQ(behind_wall({2}), 1);
  EXPECT_TRUE(std::isnan(behind_wall({6.9, true})));
  EXPECT_EQ(behind_wall({7, true}), 7);
}

TEST(LeastSpeeds, AreThoseOfTheLongestMoveThatEachStartMustMake) {
  std::set<size_t> rung_counts;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial(seed);
    const LeastSpeeds found = Present(trial.Ask({.max_speed = trial.plan.speed}).least_speeds);
    const std::vector<double> reaches = SlowPaths(trial.graph, trial.plan).LeastReaches();
    for (int64_t i = 0; i < trial.grid.Size(); ++i) {
      ASSERT_EQ(!std::isnan(found.map[i]), trial.graph.IsHidden(trial.grid.CellOf(i), 0));
      ASSERT_FALSE(std::abs(found.map[i] - reaches[i]) > 1e-4 * trial.grid.cell_size);
    }
    for (const auto& [speed, survivors] : found.rungs) {
      AnalysisPlan slower = trial.plan;
      ASSERT_TRUE(SetSpeed(speed, slower).ok());
      const auto result =
          RunAnalysis(trial.experiment.map, slower, reference::KeptTables(trial.experiment.map));
      ASSERT_EQ(result->outcomes[1].survivors.back(), survivors);
    }
    rung_counts.insert(found.rungs.size());
  }
  EXPECT_GT(rung_counts.size(), 4);
}

TEST(DistanceField, IsThatToTheNearestCell) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Grid grid = {.width = 1 + static_cast<int>(random() % 40),
                       .height = 1 + static_cast<int>(random() % 20)};
    CellSet cells(grid);
    for (auto count = random() % 12 + 1; count > 0; --count) {
      cells.Add(grid.CellOf(static_cast<int64_t>(random()) % grid.Size()));
    }
    const DistanceField field(cells);
    for (int64_t i = 0; i < grid.Size(); ++i) {
      int64_t least = INT64_MAX;
      cells.ForEach(
          [&](Cell cell) { least = std::min(least, SquaredLength(cell - grid.CellOf(i))); });
      ASSERT_EQ(field.SquaredAt(grid.CellOf(i)), least);
    }
  }
}

}  // namespace
}  // namespace skulk
