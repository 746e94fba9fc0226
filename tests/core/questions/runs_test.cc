#include "tests/core/questions/trial.h"

namespace skulk {
namespace {

AnalysisResult RunAlone(const Trial& trial, const AnalysisSpec& spec) {
  const SightMap& map = trial.experiment.map;
  return RunAnalysis(map, PlanAnalysis(map.level(), spec, {}).value(), reference::KeptTables(map))
      .value();
}

Scenario Backwards(Scenario scenario) {
  for (Patrol& patrol : scenario.patrols) std::ranges::reverse(std::get<Polyline>(patrol.route));
  return scenario;
}

TEST(Comparison, GivesWhatEachCaseWouldAlone) {
  for (uint32_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial(seed);
    AnalysisSpec spec = trial.experiment.spec;
    const Comparison comparison = {{spec.speed / 2, spec.speed * 1.5},
                                   {0, 0.6 * trial.grid.cell_size, spec.body.radius},
                                   {{"own", spec.scenario}, {"back", Backwards(spec.scenario)}}};
    const std::vector<ComparedCase> cases = trial.Ask({.comparison = comparison}).cases;
    ASSERT_EQ(cases.size(), 12);
    for (size_t i = 0; i < cases.size(); ++i) {
      spec.speed = comparison.speeds[i % 2];
      spec.body.radius = comparison.radii[i / 2 % 3];
      spec.scenario = comparison.scenarios[i / 6].scenario;
      ASSERT_EQ(std::tie(cases[i].speed, cases[i].radius, cases[i].scenario),
                std::tie(spec.speed, spec.body.radius, comparison.scenarios[i / 6].name));
      const AnalysisResult alone = RunAlone(trial, spec);
      for (const int strategy : {0, 1}) {
        ASSERT_EQ(cases[i].outcomes[strategy].survivors, alone.outcomes[strategy].survivors);
      }
    }
  }
}

TEST(Uncertainty, IsTheShareOfTheRunsThatEachStartSurvives) {
  int64_t halves = 0;
  for (uint32_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial(seed);
    AnalysisSpec other = trial.experiment.spec;
    other.scenario = Backwards(other.scenario);
    const UncertainOutcomes found =
        Present(trial.Ask({.uncertainty = Uncertainty{{{"back", other.scenario}}}}).uncertainty);
    const SurvivalPlane first = trial.graph.Optimal();
    const SurvivalPlane second = RunAlone(trial, other).outcomes[1].survival;
    std::vector<uint32_t> counts(3);
    for (size_t i = 0; i < first.size(); ++i) {
      const float share = found.outcomes[1].shares[i];
      ASSERT_EQ(std::isnan(share), first[i] + second[i] == 0);
      if (std::isnan(share)) continue;
      const auto survived = std::ranges::count(std::array{first[i], second[i]}, Trial::kSteps);
      ASSERT_EQ(2 * share, survived);
      ++counts[survived];
    }
    ASSERT_EQ(found.outcomes[1].starts_by_runs_survived, counts);
    halves += counts[1];
  }
  EXPECT_GT(halves, 100);
}

TEST(Uncertainty, DrawsTimingsFromTheSeedWithinTheirSpreads) {
  const auto level = Compiled("POLYGON ((0 0, 12 0, 12 2, 0 2))");
  const Patrol patrol = {.route = Polyline{{1, 1}, {11, 1}}, .speed = 1, .pauses = {{1, 10}}};
  const auto durations = [&](const Uncertainty& uncertainty, uint64_t seed = 0) {
    const AnalysisSpec spec = {.scenario = {{patrol}, 0.1}, .speed = 10, .crowds = {.seed = seed}};
    const AnalysisPlan plan = PlanAnalysis(*level, spec, {}).value();
    const auto runs = PlanRuns(uncertainty, spec.scenario, plan, {}).value();
    std::vector<double> seconds(runs.size());
    std::ranges::transform(runs, seconds.begin(),
                           [](const auto& run) { return run.timeline.Duration(); });
    return seconds;
  };
  const auto expect_between = [&](const Uncertainty& uncertainty, double least, double most) {
    const auto [shortest, longest] = std::ranges::minmax(durations(uncertainty));
    EXPECT_NEAR(shortest, least, 0.4);
    EXPECT_NEAR(longest, most, 0.4);
    EXPECT_EQ(durations(uncertainty), durations(uncertainty));
    EXPECT_NE(durations(uncertainty), durations(uncertainty, 1));
  };
  expect_between({.variations = 200, .speed_spread = 0.25}, 18, 23.33);
  expect_between({.variations = 200, .pause_spread = 0.5}, 15, 25);
  expect_between({.variations = 200, .delay_spread = 3}, 17, 23);
}

TEST(ShiftedGrid, AgreesWithAnExplicitGraph) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial(seed);
    AnalysisSpec spec = trial.experiment.spec;
    spec.grid_shift = seed % 2 == 0 ? Point{0.5, 0.5} : Point{0.3, 0.9};
    const AnalysisPlan plan = PlanAnalysis(*trial.experiment.level, spec, {}).value();
    const Point centre = plan.grid.Centre({1, 1});
    EXPECT_EQ(plan.grid.CellAt(centre), (Cell{1, 1}));
    EXPECT_NEAR(std::remainder(centre.x / plan.grid.cell_size - 0.5 - spec.grid_shift.x, 1), 0,
                1e-4);
    EXPECT_EQ(RunAlone(trial, spec).outcomes[1].survival,
              reference::ExplicitGraph(trial.experiment.map, plan).Optimal());
  }
}

}  // namespace
}  // namespace skulk
