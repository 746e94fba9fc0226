#include "clients/cli/pipeline/grids.h"

namespace skulk::cli {
namespace {

// The cells are halved too, or the grid would slow the hider. Every trace has its own timing.
void HalveStep(v1::AnalysisSpec& spec) {
  const double step = spec.scenario().step_seconds() / 2;
  spec.set_cell_size(spec.cell_size() / 2);
  spec.mutable_scenario()->set_step_seconds(step);
  if (!spec.questions().has_uncertainty()) return;
  for (v1::NamedScenario& each :
       *spec.mutable_questions()->mutable_uncertainty()->mutable_alternatives()) {
    each.mutable_scenario()->set_step_seconds(step);
  }
}

void ShiftGrid(v1::AnalysisSpec& spec) {
  spec.mutable_grid_shift()->set_x(0.5);
  spec.mutable_grid_shift()->set_y(0.5);
}

constexpr ByGrid<GridRun> kGridRuns = {{{"given", "as given", [](v1::AnalysisSpec&) {}},
                                        {"half_step", "at half the step", HalveStep},
                                        {"shifted", "on a shifted grid", ShiftGrid}}};

}  // namespace

const ByGrid<GridRun>& GridRuns() { return kGridRuns; }

}  // namespace skulk::cli
