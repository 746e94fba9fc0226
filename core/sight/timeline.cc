#include "core/sight/timeline.h"

#include <map>

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/sight/pace.h"

namespace skulk {
namespace {

// Forgives the rounding in a length or a time that is meant to be a whole number of steps.
double StepsToCover(double amount, double per_step) { return std::ceil(amount / per_step - 1e-9); }

// A checked patrol, with its route looked up.
class Walk {
 public:
  static absl::StatusOr<Walk> Of(const Level& level, const Patrol& patrol, double step_seconds) {
    Walk walk(patrol, step_seconds);
    if (const auto* name = std::get_if<std::string>(&patrol.route)) {
      absl::StatusOr<Polyline> route = FindNamed("route", level.definition().routes, *name);
      SKULK_RETURN_IF_ERROR(Within("route_name: ", route.status()));
      walk.points_ = *std::move(route);
    } else {
      walk.points_ = std::get<Polyline>(patrol.route);
    }
    SKULK_RETURN_IF_ERROR(CheckPoints("route", walk.points_));
    SKULK_RETURN_IF_ERROR(Within("cone.", Validate(patrol.cone)));
    SKULK_RETURN_IF_ERROR(walk.CheckHeadings());

    auto steps = static_cast<double>(walk.points_.size());
    if (patrol.speed) {
      SKULK_RETURN_IF_ERROR(CheckPositive("speed", *patrol.speed));
      walk.step_length_ = TidyProduct(*patrol.speed, step_seconds);
      double length = 0;
      for (size_t i = 1; i < walk.points_.size(); ++i) length += walk.LengthOfLeg(i);
      steps = length == 0 ? 1 : StepsToCover(length, walk.step_length_) + 1;
    }
    if (steps > kMaxSteps) {
      return TooLarge("route: takes {:.10g} steps, and the limit is {}; take longer steps", steps,
                      kMaxSteps);
    }
    walk.steps_ = static_cast<int>(steps);
    return walk;
  }

  int steps() const { return steps_; }

  // To be called for steps 0, 1, 2 and so on.
  Observer Advance(int step) {
    if (step == 0) FaceDeparture();
    Point position = points_.back();
    if (step >= steps_ - 1) {
      while (leg_ + 1 < points_.size()) BeginNextLeg();
    } else if (!patrol_->speed) {
      if (step > 0) BeginNextLeg();
      position = points_[leg_];
    } else {
      position = WalkTo(step * step_length_);
    }
    const std::vector<double>& given = patrol_->headings;
    const double heading = given.empty() ? arrival_ : given[std::min(leg_, given.size() - 1)];
    return {position, heading, patrol_->cone};
  }

 private:
  Walk(const Patrol& patrol, double step_seconds) : patrol_(&patrol), step_seconds_(step_seconds) {}

  absl::Status CheckHeadings() const {
    const std::vector<double>& headings = patrol_->headings;
    if (headings.size() > 1 && headings.size() != points_.size()) {
      return InvalidArgument("headings: got {}; give none, one, or one for each of the {} points",
                             headings.size(), points_.size());
    }
    for (size_t i = 0; i < headings.size(); ++i) {
      if (const absl::Status status = CheckFinite("", headings[i]); !status.ok()) {
        return Within(fmt::format("headings[{}]", i), status);
      }
    }
    return absl::OkStatus();
  }

  // Leg i ends at point i.
  double LengthOfLeg(size_t leg) const { return Distance(points_[leg - 1], points_[leg]); }

  void FaceDeparture() {
    const auto next = std::ranges::find_if(points_, [&](Point p) { return p != points_[0]; });
    if (next != points_.end()) arrival_ = DegreesOf(*next - points_[0]);
  }

  void BeginNextLeg() {
    leg_start_ = leg_end_;
    leg_end_ += LengthOfLeg(++leg_);
    if (points_[leg_] != points_[leg_ - 1]) arrival_ = DegreesOf(points_[leg_] - points_[leg_ - 1]);
  }

  Point WalkTo(double distance) {
    // A step that is meant to end at a corner has not turned it, whatever the rounding.
    const double slack = 1e-9 * step_length_;
    while (distance > leg_end_ + slack && leg_ + 1 < points_.size()) BeginNextLeg();
    if (distance >= leg_end_) return points_[leg_];
    const Point direction = (points_[leg_] - points_[leg_ - 1]) / LengthOfLeg(leg_);
    return points_[leg_ - 1] + direction * (distance - leg_start_);
  }

  const Patrol* patrol_;
  double step_seconds_;
  Polyline points_;
  double step_length_ = 0;
  int steps_ = 0;
  size_t leg_ = 0;
  double leg_start_ = 0;
  double leg_end_ = 0;
  double arrival_ = 0;
};

absl::StatusOr<std::vector<Walk>> WalksOf(const Level& level, const Scenario& scenario) {
  SKULK_RETURN_IF_ERROR(CheckPositive("step_seconds", scenario.step_seconds));
  if (scenario.patrols.empty()) return InvalidArgument("patrols: give at least one");
  if (std::ssize(scenario.patrols) > kMaxObservers) {
    return TooLarge("patrols: got {}; the limit is {}", scenario.patrols.size(), kMaxObservers);
  }
  std::vector<Walk> walks;
  int64_t steps = 0;
  for (const Patrol& patrol : scenario.patrols) {
    absl::StatusOr<Walk> walk = Walk::Of(level, patrol, scenario.step_seconds);
    SKULK_RETURN_IF_ERROR(Within(fmt::format("patrols[{}].", walks.size()), walk.status()));
    steps = std::max<int64_t>(steps, walk->steps());
    if (steps * std::ssize(scenario.patrols) > kMaxObserverSteps) {
      return TooLarge("patrols: {} patrols x {} steps is past the limit of {}; take longer steps",
                      scenario.patrols.size(), steps, kMaxObserverSteps);
    }
    walks.push_back(*std::move(walk));
  }
  return walks;
}

}  // namespace

absl::StatusOr<Timeline> Timeline::Plan(const Level& level, const Scenario& scenario,
                                        const Context& context) {
  SKULK_ASSIGN_OR_RETURN(std::vector<Walk> walks, WalksOf(level, scenario));
  const int steps = std::ranges::max_element(walks, {}, &Walk::steps)->steps();
  Timeline timeline;
  timeline.step_seconds_ = scenario.step_seconds;
  timeline.patrol_count_ = walks.size();
  SKULK_RETURN_IF_ERROR(timeline.PlanScenes(level, scenario, steps));

  timeline.observers_.reserve(steps * walks.size());
  std::vector<Pace> paces(walks.size());
  for (int step = 0; step < steps; ++step) {
    if (step % 1024 == 0) SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    for (size_t i = 0; i < walks.size(); ++i) {
      Observer observer = walks[i].Advance(step);
      const absl::StatusOr<Point> placed = PlaceObserver(timeline.SceneAt(step), observer.position);
      if (!placed.ok()) {
        return Within(fmt::format("patrols[{}].route: step {} at ", i, step), placed.status());
      }
      observer.position = *placed;
      if (step > 0) {
        const Point before = timeline.ObserversAt(step - 1)[i].position;
        observer.velocity = (observer.position - before) / scenario.step_seconds;
        paces[i].Add(observer.velocity, scenario.step_seconds);
        observer.pace = paces[i].Speed();
      }
      timeline.observers_.push_back(observer);
    }
  }
  return timeline;
}

absl::Status Timeline::PlanScenes(const Level& level, const Scenario& scenario, int steps) {
  if (std::ssize(scenario.events) > kMaxSwitchEvents) {
    return TooLarge("events: got {}; the limit is {}", scenario.events.size(), kMaxSwitchEvents);
  }
  absl::StatusOr<Scene> scene = Scene(level).With(scenario.switches);
  SKULK_RETURN_IF_ERROR(Within("switches: ", scene.status()));
  for (size_t i = 0; i < scenario.events.size(); ++i) {
    const SwitchEvent& event = scenario.events[i];
    const std::string field = fmt::format("events[{}].", i);
    SKULK_RETURN_IF_ERROR(Within(field, CheckNotNegative("time", event.time)));
    SKULK_RETURN_IF_ERROR(Within(field + "key: ", scene->IndexOf(event.key).status()));
  }
  std::vector<SwitchEvent> events = scenario.events;
  std::ranges::stable_sort(events, {}, &SwitchEvent::time);

  std::map<std::vector<bool>, int> indices;
  auto event = events.begin();
  for (int step = 0, index = 0; step < steps; ++step) {
    SwitchStates changes;
    for (; event != events.end() && StepsToCover(event->time, step_seconds_) <= step; ++event) {
      changes[event->key] = event->on;
    }
    if (step == 0 || !changes.empty()) {
      scene = scene->With(changes);
      index = indices.try_emplace(scene->switches_on(), scenes_.size()).first->second;
      if (index == std::ssize(scenes_)) scenes_.push_back(*scene);
    }
    scene_at_step_.push_back(index);
  }
  return absl::OkStatus();
}

double Timeline::TimeOf(int step) const { return TidyProduct(step, step_seconds_); }

int64_t Timeline::Bytes() const {
  return static_cast<int64_t>(observers_.size() * sizeof(Observer) +
                              scene_at_step_.size() * sizeof(int) +
                              scenes_.size() * scenes_[0].level().layout().piles.size());
}

}  // namespace skulk
