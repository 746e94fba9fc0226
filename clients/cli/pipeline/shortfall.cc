#include "clients/cli/pipeline/shortfall.h"

#include <fmt/core.h>

#include <cmath>

#include "clients/cli/output.h"

namespace skulk::cli {
namespace {

// A scenario must have a guard, and even one who sees no distance is in the way of a body. So this
// one hops to the hider's start as soon as the hider can have left it.
v1::Patrol BlindGuard(const v1::AnalysisSpec& spec, const v1::Point& start) {
  const v1::Patrol& first = spec.scenario().patrols(0);
  v1::Patrol guard;
  if (first.has_route_name()) {
    guard = first;
  } else {
    const double step = spec.scenario().step_seconds();
    *guard.mutable_route()->add_points() = first.route().points(0);
    *guard.mutable_route()->add_points() = start;
    guard.set_delay(step * std::ceil(1 + 2 * spec.hider().radius() / spec.hider().speed() / step));
  }
  guard.mutable_cone()->set_range(spec.cell_size() / 1000);
  return guard;
}

// With no deadline, and time besides to walk round the whole level.
v1::AnalysisSpec Unwatched(const v1::AnalysisSpec& spec, const Answers& answers, int path) {
  const v1::Grid& grid = answers.result.grid();
  const double perimeter = 2.0 * (grid.columns() + grid.rows()) * grid.cell_size();
  v1::AnalysisSpec unwatched;
  unwatched.set_cell_size(spec.cell_size());
  *unwatched.mutable_hider() = spec.hider();
  unwatched.add_strategies(v1::STRATEGY_STAND_STILL);
  v1::Scenario& scenario = *unwatched.mutable_scenario() = spec.scenario();
  scenario.clear_patrols();
  *scenario.add_patrols() = BlindGuard(spec, answers.findings.paths(path).waypoints(0).position());
  scenario.set_duration(std::ceil(answers.result.steps() * scenario.step_seconds() +
                                  perimeter / spec.hider().speed()));
  v1::PathQuestion& question = *unwatched.mutable_questions()->add_paths();
  question = spec.questions().paths(path);
  question.clear_deadline();
  question.clear_strict();
  question.clear_work_budget();
  return unwatched;
}

}  // namespace

std::string ExplainShortfall(Investigator& investigator, const Order& order,
                             const Quantity& quantity) {
  if (quantity.measure->need != Measure::Need::kArrival) return "";
  const absl::StatusOr<Answers> given = investigator.Collect(order);
  if (!given.ok() || !given->findings.paths(quantity.path).has_distance_left()) return "";
  Order unwatched = order;
  unwatched.spec = Unwatched(order.spec, *given, quantity.path);
  unwatched.labels["grid"] = "unwatched";
  investigator.Place(unwatched);
  const absl::StatusOr<Answers> found = investigator.Collect(unwatched);
  if (!found.ok()) return "";
  const v1::HiddenPath& path = found->findings.paths(0);
  if (path.end() == v1::PATH_END_FALLS_SHORT) {
    return fmt::format("it seems walled off: even unwatched it cannot arrive in {}",
                       Seconds(unwatched.spec.scenario().duration()));
  }
  if (path.end() != v1::PATH_END_ARRIVES) return "";
  const v1::PathQuestion& asked = order.spec.questions().paths(quantity.path);
  const double deadline = asked.has_deadline()
                              ? asked.deadline()
                              : (given->result.steps() - 1) * given->result.step_seconds();
  return path.seconds() <= deadline * (1 + 1e-9)
             ? "the guards are in the way: unwatched it arrives at " + Seconds(path.seconds())
             : fmt::format("it is out of time: even unwatched it needs {}, and has {}",
                           Seconds(path.seconds()), Seconds(deadline));
}

}  // namespace skulk::cli
