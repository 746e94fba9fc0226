// Observers and switches on one clock, cut into steps.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/base/context.h"
#include "core/level/scene.h"
#include "core/sight/observer.h"

namespace skulk {

struct Patrol {
  std::variant<Polyline, std::string> route;  // Its points, or the name of one of the level's.
  // Units a second. Without it the route is a recorded trace, each point of which is one step.
  std::optional<double> speed;
  // None to face the way it came; one to keep throughout; or one for each point of the route.
  std::vector<double> headings;
  Cone cone;
};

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
};

// It lasts as long as the longest patrol; the others wait at their ends. It must not outlive the
// level.
class Timeline {
 public:
  // An error's message begins with the scenario's field at fault.
  static absl::StatusOr<Timeline> Plan(const Level& level, const Scenario& scenario,
                                       const Context& context = {});

  int steps() const { return static_cast<int>(scene_at_step_.size()); }
  double step_seconds() const { return step_seconds_; }
  double TimeOf(int step) const;

  std::span<const Observer> ObserversAt(int step) const {
    return std::span(observers_).subspan(step * patrol_count_, patrol_count_);
  }

  // Each distinct setting of the switches that some step has.
  const std::vector<Scene>& scenes() const { return scenes_; }
  int SceneIndexAt(int step) const { return scene_at_step_[step]; }
  const Scene& SceneAt(int step) const { return scenes_[SceneIndexAt(step)]; }

  int64_t Bytes() const;

 private:
  absl::Status PlanScenes(const Level& level, const Scenario& scenario, int steps);

  double step_seconds_ = 0;
  size_t patrol_count_ = 0;
  std::vector<Observer> observers_;
  std::vector<Scene> scenes_;
  std::vector<int> scene_at_step_;
};

}  // namespace skulk
