#include "tests/reference/random_experiments.h"

#include "tests/reference/random_levels.h"

namespace skulk::reference {

Experiment RandomExperiment(uint32_t seed, int cells_per_unit, int steps, double step_seconds) {
  LevelMaker maker(seed);
  auto level = maker.Compiled(seed % 5 == 0 ? LevelMaker::Contents::kSolidWalls
                                            : LevelMaker::Contents::kEveryKind);
  AnalysisSpec spec{.scenario = {.step_seconds = step_seconds},
                    .cell_size = maker.unit() / cells_per_unit};
  spec.speed = maker.unit() / cells_per_unit * maker.Pick(2, 7) / 2 / step_seconds;
  spec.body = {maker.Pick(0, 1) * maker.unit() * 0.0371 * maker.Pick(1, 20),
               static_cast<Stance>(maker.Pick(0, 1))};
  Scene shut(*level);
  if (seed % 5 != 0) {
    shut = shut.With({{"b", true}}).value();
    for (int count = maker.Pick(0, 4); count > 0; --count) {
      spec.scenario.events.push_back(
          {step_seconds * maker.Pick(0, steps), count % 2 ? "a" : "b", maker.Pick(0, 1) == 0});
    }
  }
  for (int count = maker.Pick(1, 2); count > 0; --count) {
    Polyline trace = {maker.OpenPoint(shut, 2)};
    while (std::ssize(trace) < steps) {
      const Point next = maker.OpenPoint(shut, 2);
      if (Distance(next, trace.back()) < 2 * maker.unit()) trace.push_back(next);
    }
    Patrol& patrol = spec.scenario.patrols.emplace_back(Patrol{trace});
    if (maker.Pick(0, 1) == 0) patrol.cone.field_of_view = 45.0 * maker.Pick(1, 6);
    if (maker.Pick(0, 1) == 0) patrol.cone.range = maker.unit() * maker.Pick(2, 6);
  }
  return {std::move(level), spec};
}

}  // namespace skulk::reference
