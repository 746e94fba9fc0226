// The barriers and observers of a tick, now and at its next step.
#pragma once

#include "core/match/memory.h"
#include "core/match/tick.h"

namespace skulk {

struct Situation {
  // How far someone may be moved from there. A door or a crate can land on anyone, and so pushes
  // farther than a wall does.
  double NudgeAt(Point place) const;

  Scene now;
  Scene next;
  std::vector<Observer> observers;
  std::vector<Observer> next_observers;
  double nudge = 0;
  MatchMemory memory;  // For the next tick, without the NPCs.
  std::vector<TickWarning> warnings;
};

// The request's or, failing that, the level's.
absl::StatusOr<std::span<const Polygon>> RegionNamed(const std::string& name, const Tick& tick,
                                                     const Level& level);

// Checks all of the tick but its NPCs and targets; an error's message begins with the field at
// fault. The step may be zero, for a question about the present. The result must not outlive the
// tick.
absl::StatusOr<Situation> SizeUp(const Level& level, const Tick& tick, const MatchMemory& before);

}  // namespace skulk
