#include <set>

#include "core/analysis/survival.h"
#include "core/crowds/capacity.h"
#include "core/crowds/viable.h"
#include "tests/core/crowds/slow_twins.h"
#include "tests/reference/explicit_flow.h"
#include "tests/reference/explicit_graph.h"
#include "tests/reference/random_experiments.h"
#include "tests/support.h"

namespace skulk {
namespace {

using reference::Experiment;

constexpr int kSteps = 7;

// A seeded analysis with every crowd, beside its graph built one vertex and edge at a time.
class Trial {
 public:
  explicit Trial(uint32_t seed) : experiment_(reference::RandomExperiment(seed, 1, kSteps)) {
    for (int step = 0; step < kSteps; ++step) {
      for (int32_t cell = 0; cell < grid_.Size(); ++cell) {
        if (graph_.IsHidden(grid_.CellOf(cell), step)) hidden_[step].insert(cell);
      }
    }
  }

  double radius() const { return experiment_.plan.body.radius; }

  CrowdStudy Study(int64_t budget, uint64_t seed = 0) {
    using enum CrowdRule;
    experiment_.plan.crowds = {{kForward, kReverse, kRandom}, seed, budget};
    return experiment_.Run().crowds;
  }

  // The most hiders who last without passing any of `barred`.
  int MaximumFlow(std::span<const CrowdPath> barred = {}) const {
    auto open = hidden_;
    for (const CrowdPath& path : barred) open[path.first_step].erase(path.cells[0]);
    const auto size = static_cast<uint32_t>(grid_.Size());
    reference::LayeredGraph layers = {kSteps * size, {open[0].begin(), open[0].end()}};
    for (const int32_t cell : open.back()) layers.lasts.push_back((kSteps - 1) * size + cell);
    for (int step = 0; step + 1 < kSteps; ++step) {
      for (const int32_t from : open[step]) {
        for (const int32_t to : Options(from, step, open[step + 1])) {
          layers.edges.emplace_back(step * size + from, (step + 1) * size + to);
        }
      }
    }
    return reference::ExplicitFlow(layers).Solve();
  }

  // The rule, word for word. Each hider's cells are in the order in which the rule takes the steps.
  std::vector<std::vector<int32_t>> Crowd(bool is_reverse) const {
    std::vector<std::vector<int32_t>> paths;
    std::map<int32_t, size_t> hiders;
    for (const int32_t start : hidden_[is_reverse ? kSteps - 1 : 0]) {
      hiders[start] = paths.size();
      paths.push_back({start});
    }
    for (int turn = 1; turn < kSteps; ++turn) {
      const int step = is_reverse ? kSteps - 1 - turn : turn;
      std::map<int32_t, std::vector<int32_t>> unmoved;
      for (const auto& [cell, hider] : hiders) {
        unmoved[cell] = Options(cell, is_reverse ? step : step - 1, hidden_[step]);
      }
      const std::map<int32_t, int32_t> choices = Choose(std::move(unmoved));
      std::map<int32_t, size_t> moved;
      for (const auto& [from, to] : choices) {
        const int32_t end = choices.contains(to) && choices.at(to) == from ? from : to;
        paths[moved[end] = hiders[from]].push_back(end);
      }
      hiders = moved;
    }
    return paths;
  }

  void ExpectLegalHiddenAndApart(std::span<const CrowdPath> paths, double spacing) const {
    std::array<std::vector<Point>, kSteps> taken;
    for (const auto& [first_step, cells] : paths) {
      for (int i = 0; i < std::ssize(cells); ++i) {
        const int step = first_step + i;
        const Cell cell = grid_.CellOf(cells[i]);
        ASSERT_TRUE(hidden_[step].contains(cells[i]));
        ASSERT_TRUE(i == 0 || graph_.IsMove(grid_.CellOf(cells[i - 1]), cell, step - 1));
        for (const Point other : taken[step])
          ASSERT_GT(Distance(other, grid_.Centre(cell)), spacing);
        taken[step].push_back(grid_.Centre(cell));
      }
    }
  }

 private:
  std::vector<int32_t> Options(int32_t from, int step, const std::set<int32_t>& among) const {
    std::vector<int32_t> options;
    std::ranges::copy_if(among, std::back_inserter(options), [&](int32_t to) {
      return graph_.IsMove(grid_.CellOf(from), grid_.CellOf(to), step);
    });
    return options;
  }

  static std::map<int32_t, int32_t> Choose(std::map<int32_t, std::vector<int32_t>> unmoved) {
    std::map<int32_t, int32_t> choices;
    while (!unmoved.empty()) {
      const auto next = std::ranges::min_element(
          unmoved, {}, [](const auto& each) { return each.second.size(); });
      const auto [cell, options] = *next;
      unmoved.erase(next);
      if (options.empty()) continue;
      choices[cell] = std::ranges::min(options, {}, [&](int32_t option) {
        return std::ranges::count_if(
            unmoved, [&](const auto& other) { return std::ranges::count(other.second, option); });
      });
      for (auto& other : unmoved) std::erase(other.second, choices[cell]);
    }
    return choices;
  }

  Experiment experiment_;
  const Grid& grid_ = experiment_.plan.grid;
  reference::ExplicitGraph graph_{experiment_.map, experiment_.plan};
  std::array<std::set<int32_t>, kSteps> hidden_;
};

TEST(Crowds, FollowTheirRulesAndNeverPassTheCapacity) {
  int seeds_that_matter = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Trial trial(seed);
    const CrowdStudy study = trial.Study(INT64_MAX);
    for (const auto& [rule, survivors, paths] : study.crowds) {
      trial.ExpectLegalHiddenAndApart(paths, 0);
      EXPECT_LE(survivors.back(), study.capacity.value_or(CapacityOutcome()).paths.size());
      std::vector<std::vector<int32_t>> cells(paths.size());
      std::ranges::transform(paths, cells.begin(), &CrowdPath::cells);
      for (size_t turn = 0; turn < kSteps; ++turn) {
        EXPECT_EQ(survivors[turn], std::ranges::count_if(cells, [&](const auto& each) {
                    return each.size() > turn;
                  }));
      }
      if (rule == CrowdRule::kRandom) continue;
      if (rule == CrowdRule::kReverse) std::ranges::for_each(cells, std::ranges::reverse);
      ASSERT_EQ(cells, trial.Crowd(rule == CrowdRule::kReverse));
    }
    EXPECT_EQ(trial.Study(0).crowds[2].survivors, study.crowds[2].survivors);
    seeds_that_matter += trial.Study(0, 1).crowds[2].survivors != study.crowds[2].survivors ? 1 : 0;
  }
  EXPECT_GT(seeds_that_matter, 20);
}

TEST(Capacity, IsTheMaximumFlowOrLiesBetweenItsBounds) {
  int undecided = 0;
  int spaced = 0;
  for (uint32_t seed = 0; seed < 150; ++seed) {
    Trial trial(seed);
    const int flow = trial.MaximumFlow();
    for (const int64_t budget : {INT64_MAX, int64_t{300}, int64_t{0}}) {
      SCOPED_TRACE(fmt::format("seed {} budget {}", seed, budget));
      const CapacityOutcome found = trial.Study(budget).capacity.value_or(CapacityOutcome());
      trial.ExpectLegalHiddenAndApart(found.paths, 0);
      for (const CrowdPath& path : found.paths) ASSERT_EQ(path.cells.size(), kSteps);
      ASSERT_EQ(trial.MaximumFlow(found.cut), 0);
      if (budget == INT64_MAX) {
        ASSERT_EQ(found.paths.size(), flow);
        ASSERT_EQ(found.cut.size(), flow);
      }
      undecided += found.paths.size() < found.cut.size() ? 1 : 0;
      int64_t in_bottlenecks = 0;
      for (const Bottleneck& bottleneck : found.bottlenecks) in_bottlenecks += bottleneck.hiders;
      ASSERT_EQ(in_bottlenecks, found.cut.size());
      if (!found.spaced) continue;
      trial.ExpectLegalHiddenAndApart(*found.spaced, 2 * trial.radius() * (1 - 1e-6));
      spaced += found.spaced->size() < found.paths.size() && !found.spaced->empty() ? 1 : 0;
    }
  }
  EXPECT_GT(undecided, 20);
  EXPECT_GT(spaced, 5);
}

StepGraph GraphOf(const Experiment& experiment) {
  const AnalysisPlan& plan = experiment.plan;
  Board board =
      Board::Create(experiment.map, plan.timeline, plan.grid, plan.offsets, plan.body, {}).value();
  return StepGraph::Of(board, FindSurvival(board, {}).value().hidden_at_start, {}).value();
}

// On grids of many words, with moves of many rows.
TEST(Capacity, HasTheLatestCutOrATrueOneForAnyBudget) {
  int tighter_than_any_step = 0;
  for (uint32_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const StepGraph graph = GraphOf(reference::RandomExperiment(seed, 2 + seed % 3, 1 + seed % 17));
    const std::vector<PlaceSet> viable = FindViable(graph, {}).value();
    const std::vector<std::vector<Place>> expected = slow::Viable(graph);
    size_t narrowest = SIZE_MAX;
    for (int step = 0; step < graph.steps(); ++step) {
      ASSERT_EQ(viable[step].List(), expected[step]);
      narrowest = std::min(narrowest, expected[step].size());
    }

    const Capacity exact = FindCapacity(graph, viable, INT64_MAX, {}).value();
    ASSERT_EQ(exact.trails.size(), exact.upper_bound);
    ASSERT_EQ(exact.cut, slow::LatestCut(graph, exact.trails));
    for (int64_t budget = 1;; budget += budget / 2 + 1) {
      const Capacity found = FindCapacity(graph, viable, budget, {}).value();
      ASSERT_TRUE(slow::AreDisjointPaths(graph, found.trails));
      ASSERT_TRUE(slow::Viable(graph, found.cut)[0].empty());
      if (found.trails.size() == found.cut.size() && found.cut == exact.cut) break;
      tighter_than_any_step += found.cut.size() < narrowest ? 1 : 0;
    }
  }
  EXPECT_GT(tighter_than_any_step, 5);
}

TEST(Capacity, StopsWhenCancelled) {
  const StepGraph graph = GraphOf(reference::RandomExperiment(1, 2, kSteps));
  const Context cancelled = {[] { return true; }};
  EXPECT_TRUE(absl::IsCancelled(FindViable(graph, cancelled).status()));
  EXPECT_TRUE(absl::IsCancelled(
      FindCapacity(graph, FindViable(graph, {}).value(), INT64_MAX, cancelled).status()));
}

// At step 12 the guard looks in from its closet, and sees all of the hall but a niche of 3 cells.
TEST(Capacity, ShowsWhereAndWhenItIsTight) {
  Polyline trace(20, Point{20.5, 0.5});
  trace[12] = {0.5, 4};
  const Experiment experiment(
      Compiled("MULTIPOLYGON (((0 0, 9 0, 9 7, 8 7, 8 4, 0 4)), ((20 0, 21 0, 21 1, 20 1)))"),
      {.scenario = {{{trace}}}, .speed = 10, .cell_size = 1, .crowds = {.capacity_budget = 1000}});
  const CapacityOutcome found = experiment.Run().crowds.capacity.value_or(CapacityOutcome());
  ASSERT_EQ(found.bottlenecks.size(), 1);
  const Bottleneck& niche = found.bottlenecks[0];
  EXPECT_EQ(std::tuple(niche.hiders, niche.first_step, niche.last_step), std::tuple(3, 12, 12));
  EXPECT_EQ(std::pair(niche.area.min, niche.area.max), std::pair(Point{8.5, 4.5}, Point{8.5, 6.5}));
}

}  // namespace
}  // namespace skulk
