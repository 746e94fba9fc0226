#pragma once

#include "core/questions/findings.h"
#include "tests/reference/random_experiments.h"
#include "tests/reference/slow_paths.h"
#include "tests/support.h"

namespace skulk {

// A seeded analysis that can be asked questions, beside its slow twins.
struct Trial {
  static constexpr int kSteps = 9;

  explicit Trial(uint32_t seed)
      : experiment(reference::RandomExperiment(seed, seed % 4 == 0 ? 2 : 1, kSteps)) {}

  Findings Ask(const Questions& questions) const {
    const Inquiry inquiry = PlanInquiry(questions, experiment.spec.scenario, plan, {}).value();
    return Answer(experiment.map, plan, inquiry, reference::KeptTables(experiment.map)).value();
  }
  Point CentreOf(int64_t index) const { return grid.Centre(grid.CellOf(index)); }

  reference::Experiment experiment;
  const AnalysisPlan& plan = experiment.plan;
  const Grid& grid = plan.grid;
  reference::ExplicitGraph graph{experiment.map, plan};
};

template <typename Value>
Value Present(std::optional<Value> value) {
  EXPECT_TRUE(value.has_value());
  return std::move(value).value_or(Value());
}

}  // namespace skulk
