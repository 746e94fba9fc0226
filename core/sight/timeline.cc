#include "core/sight/timeline.h"

#include <map>

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/sight/pace.h"

namespace skulk {
namespace {

absl::StatusOr<std::vector<Itinerary>> ItinerariesOf(const Level& level, const Scenario& scenario) {
  SKULK_RETURN_IF_ERROR(CheckPositive("step_seconds", scenario.step_seconds));
  if (scenario.patrols.empty()) return InvalidArgument("patrols: give at least one");
  if (std::ssize(scenario.patrols) > kMaxObservers) {
    return TooLarge("patrols: got {}; the limit is {}", scenario.patrols.size(), kMaxObservers);
  }
  std::vector<Itinerary> itineraries;
  int64_t stints = 0;
  for (const Patrol& patrol : scenario.patrols) {
    absl::StatusOr<Itinerary> itinerary = Itinerary::Of(level, patrol, scenario.step_seconds);
    SKULK_RETURN_IF_ERROR(
        Within(fmt::format("patrols[{}].", itineraries.size()), itinerary.status()));
    stints += itinerary->StintCount();
    if (stints > kMaxObserverSteps) {
      return TooLarge("patrols: their routes have over {} points; simplify them",
                      kMaxObserverSteps);
    }
    itineraries.push_back(*std::move(itinerary));
  }
  return itineraries;
}

absl::StatusOr<int> StepsOf(const Scenario& scenario, std::span<const Itinerary> itineraries) {
  const auto longest = std::ranges::max_element(itineraries, {}, &Itinerary::steps);
  double steps = longest->steps();
  std::string field = fmt::format("patrols[{}].route", longest - itineraries.begin());
  if (scenario.duration) {
    field = "duration";
    SKULK_RETURN_IF_ERROR(CheckNotNegative(field, *scenario.duration));
    steps = StepsToCover(*scenario.duration, scenario.step_seconds) + 1;
  }
  if (steps > kMaxSteps) {
    return TooLarge("{}: takes {:.10g} steps, and the limit is {}; take longer steps", field, steps,
                    kMaxSteps);
  }
  if (steps * static_cast<double>(itineraries.size()) > kMaxObserverSteps) {
    return TooLarge("patrols: {} patrols x {} steps is past the limit of {}; take longer steps",
                    itineraries.size(), steps, kMaxObserverSteps);
  }
  return static_cast<int>(steps);
}

}  // namespace

absl::StatusOr<Timeline> Timeline::Plan(const Level& level, const Scenario& scenario,
                                        const Context& context) {
  Timeline timeline;
  timeline.step_seconds_ = scenario.step_seconds;
  SKULK_ASSIGN_OR_RETURN(timeline.itineraries_, ItinerariesOf(level, scenario));
  const std::span<const Itinerary> walks = timeline.itineraries_;
  SKULK_ASSIGN_OR_RETURN(const int steps, StepsOf(scenario, walks));
  SKULK_RETURN_IF_ERROR(timeline.PlanScenes(level, scenario, steps));

  timeline.observers_.reserve(steps * walks.size());
  std::vector<Pace> paces(walks.size());
  for (int step = 0; step < steps; ++step) {
    if (step % 1024 == 0) SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    for (size_t i = 0; i < walks.size(); ++i) {
      Observer observer = walks[i].At(step);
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
  events_ = scenario.events;
  std::ranges::stable_sort(events_, {}, &SwitchEvent::time);

  std::map<std::vector<bool>, int> indices;
  auto event = events_.begin();
  for (int step = 0, index = 0; step < steps; ++step) {
    SwitchStates changes;
    for (; event != events_.end() && StepsToCover(event->time, step_seconds_) <= step; ++event) {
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

std::vector<std::pair<double, Scene>> Timeline::ScenesWithin(int step) const {
  const auto step_of = [&](const SwitchEvent& event) {
    return StepsToCover(event.time, step_seconds_);
  };
  std::vector<std::pair<double, Scene>> scenes;
  for (const auto& [time, key, on] : std::ranges::equal_range(events_, step + 1.0, {}, step_of)) {
    const double share = time / step_seconds_ - step;
    if (share > 1 - 1e-9) break;
    const Scene& before = scenes.empty() ? SceneAt(step) : scenes.back().second;
    Scene scene = before.With({{key, on}}).value_or(before);
    if (!scenes.empty() && scenes.back().first == share) scenes.pop_back();
    scenes.emplace_back(share, std::move(scene));
  }
  return scenes;
}

double Timeline::TimeOf(int step) const { return TidyProduct(step, step_seconds_); }

int64_t Timeline::Bytes() const {
  int64_t bytes = 0;
  for (const Itinerary& itinerary : itineraries_) bytes += itinerary.Bytes();
  return bytes + static_cast<int64_t>(observers_.size() * sizeof(Observer) +
                                      scene_at_step_.size() * sizeof(int) +
                                      scenes_.size() * scenes_[0].level().layout().piles.size());
}

}  // namespace skulk
