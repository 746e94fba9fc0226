#include "clients/cli/pipeline/grids.h"

namespace skulk::cli {
namespace {

// The cells are halved too, or the grid would slow the hider. Every trace has its own timing.
void HalveStep(v1::AnalysisSpec& spec, std::span<const Budget> /*budgets*/) {
  const double step = spec.scenario().step_seconds() / 2;
  spec.set_cell_size(spec.cell_size() / 2);
  spec.mutable_scenario()->set_step_seconds(step);
  if (!spec.questions().has_uncertainty()) return;
  for (v1::NamedScenario& each :
       *spec.mutable_questions()->mutable_uncertainty()->mutable_alternatives()) {
    each.mutable_scenario()->set_step_seconds(step);
  }
}

void ShiftGrid(v1::AnalysisSpec& spec, std::span<const Budget> /*budgets*/) {
  spec.mutable_grid_shift()->set_x(0.5);
  spec.mutable_grid_shift()->set_y(0.5);
}

void LookBetweenSteps(v1::AnalysisSpec& spec, std::span<const Budget> budgets) {
  spec.mutable_questions()->clear_paths();
  spec.mutable_questions()->mutable_recheck()->set_of_optimal(
      std::ranges::any_of(budgets, [](const Budget& budget) {
        return budget.quantity.Moves() && !budget.quantity.measure->IsOfPath();
      }));
}

// A gap that the hider only just fits may have no cell's centre in it.
void SlimHider(v1::AnalysisSpec& spec, std::span<const Budget> /*budgets*/) {
  const double radius = spec.hider().radius();
  if (radius <= 0) return;
  spec.mutable_hider()->set_radius(std::max(radius - spec.cell_size() / 2, 0.0));
  v1::Questions paths;
  paths.mutable_paths()->Swap(spec.mutable_questions()->mutable_paths());
  *spec.mutable_questions() = std::move(paths);
  spec.clear_capacity();
  spec.clear_strategies();
}

using enum GridRun::Scope;

constexpr std::array<GridRun, ByGrid<int>().size()> kGridRuns = {{
    {"given", "as given", kAll, [](v1::AnalysisSpec&, std::span<const Budget>) {}},
    {"half_step", "at half the step", kAll, HalveStep},
    {"shifted", "on a shifted grid", kAll, ShiftGrid},
    {"between_steps", "between the steps", kAllButPaths, LookBetweenSteps},
    {"slimmer", "for a hider slimmer by a cell", kPaths, SlimHider},
}};

}  // namespace

std::span<const GridRun> GridRuns() { return kGridRuns; }

}  // namespace skulk::cli
