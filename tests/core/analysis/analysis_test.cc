#include "core/analysis/analysis.h"

#include <hwy/targets.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "core/analysis/best_path.h"
#include "tests/reference/explicit_graph.h"
#include "tests/reference/random_experiments.h"
#include "tests/support.h"

namespace skulk {
namespace {

using reference::Experiment;
using reference::RandomExperiment;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

void ExpectPathsAreBest(const Experiment& experiment, const reference::ExplicitGraph& graph,
                        const SurvivalPlane& optimal, const SurvivalPlane& still) {
  int checked = 0;
  for (size_t i = 0; i < optimal.size() && checked < 3; i += 7) {
    if (optimal[i] == still[i]) continue;
    ++checked;
    const Cell start = experiment.plan.grid.CellOf(static_cast<int64_t>(i));
    const auto survival = static_cast<int>(optimal[i]);
    const std::vector<Cell> path =
        FindBestPath(experiment.map, experiment.plan, start, survival).value();
    ASSERT_EQ(path.size(), survival);
    ASSERT_EQ(path[0], start);
    for (int step = 1; step < survival; ++step) {
      ASSERT_TRUE(graph.IsHidden(path[step], step));
      ASSERT_TRUE(graph.IsMove(path[step - 1], path[step], step - 1));
    }
  }
}

TEST(Analysis, AgreesWithAnExplicitGraph) {
  int64_t rescued = 0;
  for (uint32_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const Experiment experiment =
        RandomExperiment(seed, seed % 8 == 1 ? 6 : 1 + static_cast<int>(seed % 7) / 3, 14);
    const reference::ExplicitGraph graph(experiment.map, experiment.plan);
    const AnalysisResult result = experiment.Run();
    ASSERT_EQ(result.cells, graph.CellCount());
    ASSERT_EQ(result.starts, graph.HiddenCount(0));
    const SurvivalPlane optimal = graph.Optimal();
    for (int step = 0; step < 14; ++step) {
      ASSERT_EQ(result.hidden_cells[step], graph.HiddenCount(step)) << "step " << step;
      ASSERT_EQ(result.outcomes[1].survivors[step],
                std::ranges::count_if(optimal, [&](int survival) { return survival > step; }));
    }
    ASSERT_EQ(result.outcomes[0].survival, graph.StandingStill());
    ASSERT_EQ(result.outcomes[1].survival, optimal);
    ExpectPathsAreBest(experiment, graph, optimal, result.outcomes[0].survival);
    rescued += result.outcomes[1].survivors.back() - result.outcomes[0].survivors.back();
  }
  EXPECT_GT(rescued, 5000);
}

// More than a 16-bit value holds: the guard waits, and only then comes round the corner.
Experiment LongWait() {
  Polyline trace(70'000, Point{0.5, 0.5});
  trace.insert(trace.end(), {{3.5, 0.5}, {3.5, 3.5}});
  return {Compiled("POLYGON ((0 0, 4 0, 4 4, 0 4, 0 3, 3 3, 3 1, 0 1))"),
          {.scenario = {{{trace}}}, .speed = 5, .cell_size = 1}};
}

TEST(Analysis, CountsPast65535Steps) {
  const Experiment experiment = LongWait();
  const AnalysisResult result = experiment.Run();
  const int64_t corner = experiment.plan.grid.IndexOf({3, 3});
  EXPECT_EQ(result.outcomes[0].survival[corner], 70'000);
  EXPECT_EQ(result.outcomes[1].survival[corner], 70'001);
  EXPECT_EQ(FindBestPath(experiment.map, experiment.plan, {3, 3}, 70'001)->back(), (Cell{2, 3}));
}

TEST(Analysis, IsTheSameAtEveryVectorWidthAndThreadCount) {
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 5);
  for (uint32_t seed = 0; seed < 4; ++seed) {
    const Experiment experiment = seed == 0 ? LongWait() : RandomExperiment(seed, 40, 30);
    const SurvivalPlane expected = experiment.Run().outcomes[1].survival;
    int threads = 0;
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      tbb::task_arena(threads++ % 5 + 1).execute([&] {
        EXPECT_EQ(experiment.Run().outcomes[1].survival, expected) << hwy::TargetName(target);
      });
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

// A guard behind a curtain sees nothing of a hall, a room past a narrow gap, a cage or a vault.
class StartsTest : public testing::Test {
 protected:
  static AnalysisResult Run(const StartFilter& starts, double radius = 0, double speed = 15) {
    auto level = Compiled(R"({"floors": [{"rect": [[0, 0], [9, 3]]}, {"rect": [[10, 0], [12, 3]]}],
        "barriers": [{"line": [[1, 0], [1, 3]], "kind": "sight_only"},
                     {"line": [[8, 0], [8, 3]], "switch": "cage"},
                     {"line": [[6, 0], [6, 1.3]]}, {"line": [[6, 1.7], [6, 3]]}],
        "points": {"hall": [3, 1]}, "regions": {"strip": {"rect": [[2.5, -5], [4, 50]]}}})");
    return Experiment(
               std::move(level),
               {{{{Polyline{{0.5, 0.5}}}}}, {radius}, speed, 1, {Strategy::kOptimal}, starts})
        .Run();
  }
};

TEST_F(StartsTest, WarnsOfSealedOffFloor) {
  EXPECT_THAT(Run({}).warnings, ElementsAre(Field(&AnalysisWarning::message,
                                                  testing::StartsWith("9 of the 30 starts"))));
}

TEST_F(StartsTest, KeepsThoseInARegionOrOnItsOutline) {
  const AnalysisResult result = Run({.region = "strip"});
  EXPECT_EQ(result.starts, 6);
  EXPECT_THAT(result.outcomes[0].survivors, ElementsAre(6));
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST_F(StartsTest, KeepsThoseThatTheBodyCanReach) {
  EXPECT_EQ(Run({.reachable_from = "hall"}).starts, 21);
  EXPECT_EQ(Run({.reachable_from = "hall"}, 0.3).starts, 15);
  EXPECT_EQ(Run({.reachable_from = Point{6.01, 0.5}}, 0.3).starts, 6);
}

TEST_F(StartsTest, WarnsOfACoarseGridAndOfNoStarts) {
  using Code = AnalysisWarning::Code;
  EXPECT_THAT(Run({.region = "strip"}, 0, 6).warnings,
              ElementsAre(Field(&AnalysisWarning::code, Code::kCoarseGrid)));
  EXPECT_THAT(Run({}, 9).warnings, ElementsAre(Field(&AnalysisWarning::code, Code::kNoStarts)));
}

TEST(Plan, RefusesBeforeAllocating) {
  const auto level = Compiled("POLYGON ((0 0, 100 0, 100 100, 0 100))");
  const auto plan = [&](double speed, double cell, const Budgets& budgets = {}) {
    return PlanAnalysis(*level, {{{{Polyline{{1, 1}, {2, 2}}}}}, {}, speed, cell}, budgets);
  };
  EXPECT_THAT(plan(1, 0), IsInvalid("cell_size"));
  EXPECT_THAT(plan(1, NAN), IsInvalid("cell_size"));
  EXPECT_THAT(plan(kInfinity, 1), IsInvalid("hider.speed"));
  EXPECT_THAT(plan(1, 1e-300), IsTooLarge("cell_size"));
  EXPECT_THAT(plan(1000, 0.1), IsTooLarge("cells in a step"));
  EXPECT_THAT(plan(15, 1, {.work = 10'000 * 2 * 29 - 1}), IsTooLarge("--max-work"));
  EXPECT_THAT(plan(15, 1, {.job_memory = 1000}), IsTooLarge("--job-memory-mib"));
  EXPECT_GT(plan(0.21, 0.014)->grid.Size(), 50'000'000);
}

TEST(Analysis, StopsWhenCancelled) {
  const Experiment experiment = RandomExperiment(1, 2, 50);
  std::atomic<double> progress = 0;
  const Context context = {[&] { return progress >= 0.5; },
                           [&](double share) { progress = share; }};
  EXPECT_TRUE(
      absl::IsCancelled(RunAnalysis(experiment.map, experiment.plan, {}, context).status()));
  EXPECT_EQ(progress, 0.5);
}

}  // namespace
}  // namespace skulk
