#include "core/match/known_patrol.h"

#include "core/grid/cells_near.h"

namespace skulk {
namespace {

constexpr double kDegreesOfTolerance = 10;

// The step at or before the patrol's time.
int StepOf(const KnownPatrol& patrol) {
  const double steps = patrol.time / patrol.plan.timeline.step_seconds();
  return static_cast<int>(std::min<double>(steps + 1e-9, kMaxSteps));
}

std::optional<std::string> FindDeparture(const KnownPatrol& patrol, const Observer& observer,
                                         const Observer& before, const Observer& after,
                                         double share) {
  const Point expected = before.position + (after.position - before.position) * share;
  // Between two steps a route may turn a corner.
  const double tolerance = patrol.tolerance.value_or(patrol.plan.grid.cell_size +
                                                     Distance(before.position, after.position) / 2);
  if (Distance(observer.position, expected) > tolerance) {
    return fmt::format("is over {:.6g} from ({:.6g}, {:.6g})", tolerance, expected.x, expected.y);
  }
  if (observer.cone.field_of_view > before.cone.field_of_view ||
      observer.cone.range > before.cone.range) {
    return "has a larger cone than its patrol";
  }
  const double turn = std::remainder(after.heading - before.heading, 360);
  const double off = std::remainder(observer.heading - before.heading - turn / 2, 360);
  if (!before.SeesAllRound() && std::abs(off) > std::abs(turn) / 2 + kDegreesOfTolerance) {
    return fmt::format("does not face {:.6g} degrees", before.heading);
  }
  return std::nullopt;
}

// For how many of the steps around this one a cell is as good as it is now.
int64_t LeewayOf(const KnownPatrol& patrol, Cell cell, int step) {
  const Playbook& playbook = patrol.playbook;
  const uint32_t found_at = playbook.FoundAt(cell, step);
  int64_t leeway = playbook.FoundAt(cell, step - 1) > 0 ? 1 : 0;
  for (int later = step + 1; later <= step + 3 && playbook.FoundAt(cell, later) == found_at;
       ++later) {
    ++leeway;
  }
  return leeway;
}

// Of the cells within `reach` that last longest from `step`, the nearest, as FindBestPath chooses.
// That leaves each move to the last moment, which shows the hider between two steps; so for ticks
// that fall there, leeway comes before nearness.
std::optional<Point> BestCell(const KnownPatrol& patrol, const Hider& hider, Point from,
                              double reach, int step, bool wants_leeway, Walker& walker,
                              Effort& effort) {
  struct Option {
    int64_t earliness;
    int64_t urgency;
    int64_t distance;  // Squared and rounded, so that equal offsets tie.
    int64_t index;

    auto operator<=>(const Option&) const = default;
  };
  const Grid& grid = patrol.plan.grid;
  std::vector<Option> options;
  ForEachCellNear(from, reach * (1 + 1e-9), grid, [&](Cell cell, double distance) {
    const int64_t found_at = patrol.playbook.FoundAt(cell, step);
    if (found_at == 0) return;
    const double in_cells = distance / grid.cell_size;
    options.push_back({-found_at, wants_leeway ? -LeewayOf(patrol, cell, step) : 0,
                       std::llround(1e4 * in_cells * in_cells), grid.IndexOf(cell)});
  });
  effort.Spend(std::ssize(options));
  std::ranges::sort(options);
  for (const Option& option : options) {
    const Segment move = {from, grid.Centre(grid.CellOf(option.index))};
    if (hider.confines->Allows(move) && walker.Allows(move, hider.radius)) return move.to;
    effort.Spend(walker.LastCost());
    if (effort.IsSpent()) break;
  }
  return std::nullopt;
}

// The cells to be at on the analysis's coming steps, with times from now: those of the next
// `seconds`, and a few more. It ends early where no legal move leads to a hidden cell.
Waypoints OptimalWay(const KnownPatrol& patrol, const Hider& hider, double speed, double seconds,
                     Walker& walker, Effort& effort) {
  constexpr int kStepsBeyond = 3;
  const Timeline& timeline = patrol.plan.timeline;
  const double period = timeline.step_seconds();
  const bool is_in_step =
      std::abs(std::remainder(patrol.time, period)) + std::abs(seconds - period) <= 1e-6 * period;
  Waypoints way;
  Waypoint last = {hider.position, 0};
  for (int step = StepOf(patrol) + 1, beyond = 0;
       step < timeline.steps() && beyond < kStepsBeyond && !effort.IsSpent(); ++step) {
    const double time = step * period - patrol.time;
    // A faster NPC gains little by going farther than the analysis's hider could.
    const double reach = std::min(speed * (time - last.time), 2 * patrol.plan.reach);
    const auto cell =
        BestCell(patrol, hider, last.position, reach, step, !is_in_step, walker, effort);
    if (!cell) break;
    last = way.emplace_back(Waypoint{*cell, time});
    effort.Spend(1);
    beyond += time >= seconds * (1 - 1e-9) ? 1 : 0;
  }
  return way;
}

}  // namespace

std::optional<std::string> FindDeparture(const KnownPatrol& patrol, const Situation& situation) {
  const Timeline& timeline = patrol.plan.timeline;
  const int step = StepOf(patrol);
  if (step + 1 >= timeline.steps()) {
    return fmt::format("the analysis ends at {} s", timeline.Duration());
  }
  const std::vector<bool>& switches_on = situation.now.switches_on();
  for (size_t i = 0; i < switches_on.size(); ++i) {
    if (switches_on[i] != timeline.SceneAt(step).switches_on()[i] &&
        switches_on[i] != timeline.SceneAt(step + 1).switches_on()[i]) {
      return fmt::format("switch {} is not as in the analysis",
                         Quoted(situation.now.level().layout().switches[i].key));
    }
  }
  const std::span<const Observer> before = timeline.ObserversAt(step);
  if (situation.observers.size() != before.size()) {
    return fmt::format("there are {} observers, and the analysis has {}",
                       situation.observers.size(), before.size());
  }
  const double share = patrol.time / timeline.step_seconds() - step;
  for (size_t i = 0; i < before.size(); ++i) {
    const auto departure = FindDeparture(patrol, situation.observers[i], before[i],
                                         timeline.ObserversAt(step + 1)[i], share);
    if (departure) return fmt::format("observers[{}] {}", i, *departure);
  }
  return std::nullopt;
}

std::optional<OptimalMove> FindOptimalMove(const KnownPatrol& patrol, const Hider& hider,
                                           double speed, double seconds, const Exposure& exposure,
                                           Walker& walker, Effort& effort) {
  const Waypoints way = OptimalWay(patrol, hider, speed, seconds, walker, effort);
  const auto next = std::ranges::find_if(
      way, [&](const Waypoint& waypoint) { return waypoint.time >= seconds * (1 - 1e-9); });
  if (next == way.end()) return std::nullopt;
  const Waypoint last = next == way.begin() ? Waypoint{hider.position, 0} : next[-1];
  const double length = Distance(last.position, next->position);
  const double left = seconds - last.time;
  // It arrives on time or, if that would show it between two of the analysis's steps, hurries.
  for (const double distance : {length * left / (next->time - last.time), speed * left}) {
    const Point to = StepTowards(last.position, next->position, distance * (1 + 1e-9));
    const Segment leg = {hider.position, to};
    if (!hider.confines->Allows(leg) || !walker.Allows(leg, hider.radius) ||
        !exposure.Hides(to, hider.radius)) {
      continue;
    }
    OptimalMove move = {to};
    for (const auto& [position, time] : std::span(next, way.end())) {
      if (time > seconds * (1 + 1e-9)) move.beyond.push_back({position, time - seconds});
    }
    return move;
  }
  return std::nullopt;
}

}  // namespace skulk
