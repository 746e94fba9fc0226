// One analysis for every combination of some speeds, radii and scenarios.
#pragma once

#include <string>

#include "core/analysis/analysis.h"

namespace skulk {

struct NamedScenario {
  std::string name;
  Scenario scenario;
};

// An empty list stands for the analysis's own value.
struct Comparison {
  std::vector<double> speeds;
  std::vector<double> radii;
  std::vector<NamedScenario> scenarios;
};

// Makes plans that differ from an analysis's in their timelines, and have no crowds. It refuses
// them once they have too many steps together.
class Replanner {
 public:
  Replanner(const AnalysisPlan& base, const Context& context) : base_(base), context_(context) {}

  // An error's message begins with the scenario's field at fault.
  absl::StatusOr<AnalysisPlan> PlanFor(const Scenario& scenario, double speed);

 private:
  const AnalysisPlan& base_;
  const Context& context_;
  int64_t observer_steps_ = 0;
};

// The cases of one scenario, which share their sight.
struct CaseGroup {
  std::string scenario;
  size_t speeds = 0;
  std::vector<AnalysisPlan> plans;  // By radius, then speed.
};

struct ComparedCase {
  std::string scenario;
  double speed = 0;
  double radius = 0;
  double step_seconds = 0;
  int64_t starts = 0;
  std::vector<Outcome> outcomes;  // Without their planes.
};

// An error's message begins with the comparison's field at fault.
absl::StatusOr<std::vector<CaseGroup>> PlanComparison(const Comparison& comparison,
                                                      const Scenario& own, const AnalysisPlan& base,
                                                      const Context& context);

absl::StatusOr<std::vector<ComparedCase>> Compare(const SightMap& map, const CaseGroup& group,
                                                  const TableSource& tables,
                                                  const Context& context);

}  // namespace skulk
