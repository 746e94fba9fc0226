// Observers and switches on one clock, cut into steps.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/context.h"
#include "core/level/scene.h"
#include "core/sight/itinerary.h"

namespace skulk {

struct SwitchEvent {
  double time = 0;
  std::string key;
  bool on = false;
};

struct Scenario {
  std::vector<Patrol> patrols;
  double step_seconds = 0.2;
  SwitchStates switches;
  std::vector<SwitchEvent> events;  // Each holds from the first step at or after its time.
  std::optional<double> duration;   // In seconds; that of the longest patrol unless given.
};

// It must not outlive the level.
class Timeline {
 public:
  // An error's message begins with the scenario's field at fault.
  static absl::StatusOr<Timeline> Plan(const Level& level, const Scenario& scenario,
                                       const Context& context = {});

  int steps() const { return static_cast<int>(scene_at_step_.size()); }
  double step_seconds() const { return step_seconds_; }
  double TimeOf(int step) const;
  double Duration() const { return TimeOf(steps() - 1); }
  const Level& level() const { return scenes_[0].level(); }

  std::span<const Observer> ObserversAt(int step) const {
    return std::span(observers_).subspan(step * itineraries_.size(), itineraries_.size());
  }
  std::span<const Itinerary> itineraries() const { return itineraries_; }

  // Each distinct setting of the switches that some step has.
  const std::vector<Scene>& scenes() const { return scenes_; }
  int SceneIndexAt(int step) const { return scene_at_step_[step]; }
  const Scene& SceneAt(int step) const { return scenes_[SceneIndexAt(step)]; }
  // Those that events make before the next step, each after its share of this one.
  std::vector<std::pair<double, Scene>> ScenesWithin(int step) const;

  int64_t Bytes() const;

 private:
  absl::Status PlanScenes(const Level& level, const Scenario& scenario, int steps);

  double step_seconds_ = 0;
  std::vector<Itinerary> itineraries_;
  std::vector<Observer> observers_;
  std::vector<SwitchEvent> events_;  // In order.
  std::vector<Scene> scenes_;
  std::vector<int> scene_at_step_;
};

}  // namespace skulk
