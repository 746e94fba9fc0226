// Seeded analyses, with every kind of barrier, doors that switch, cones, ranges and radii.
#pragma once

#include "core/analysis/analysis.h"
#include "tests/reference/kept_tables.h"

namespace skulk::reference {

struct Experiment {
  Experiment(std::unique_ptr<const Level> compiled, AnalysisSpec given)
      : level(std::move(compiled)),
        map(*level),
        spec(std::move(given)),
        plan(PlanAnalysis(*level, spec, {}).value()) {}

  AnalysisResult Run() const { return RunAnalysis(map, plan, KeptTables(map)).value(); }

  std::unique_ptr<const Level> level;
  SightMap map;
  AnalysisSpec spec;
  AnalysisPlan plan;
};

// With cells of a lattice unit or a simple fraction of one, centres lie on rays and walls.
Experiment RandomExperiment(uint32_t seed, int cells_per_unit, int steps, double step_seconds = 1);

}  // namespace skulk::reference
