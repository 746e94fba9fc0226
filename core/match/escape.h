// How an NPC that is seen gets out of sight, over many ticks.
//
// First it dodges: each tick it makes for the nearest cover, which may be just outside a cone. If
// that cover turns out to move with it, it flees: it picks shelter that no turn of its watchers'
// heads could spoil, and keeps to the way there.
#pragma once

#include "core/base/effort.h"
#include "core/hiding/hider.h"
#include "core/match/memory.h"
#include "core/navigation/walker.h"

namespace skulk {

// An escape is remembered in place of a goal's route, which would be stale by the end of it. Tokens
// hold these tags, so they must never change.
inline constexpr uint32_t kTagOfDodge = 0;
inline constexpr uint32_t kTagOfFlight = 1;
inline constexpr uint32_t kLeastTagOfGoal = 2;

// One NPC's, for one tick. The hider must have confines, and must outlive it.
class Escape {
 public:
  // Takes up the escape in `route`, if that holds one.
  Escape(const Hider& hider, double time, std::optional<Route>& route);

  bool IsUnderWay() const { return before_.goal_tag <= kTagOfFlight; }
  bool IsFlight() const { return before_.goal_tag == kTagOfFlight; }

  // Remembers a step of a dodge that should be over in `seconds`. False if the dodge has failed
  // instead: it is overdue, or the step turns back.
  bool Dodge(Point step, double seconds);

  // What is left of the flight's way, if that is still legal and more than a step long.
  std::optional<Polyline> WayAhead(Walker& walker) const;
  // Whether it stood at the last tick, for want of a way; and whether it must do so still.
  bool HasStood() const { return IsFlight() && before_.points.empty(); }
  bool IsAtBay() const { return HasStood() && time_ < before_.until; }
  // Whether the flight may take up a new way, which it may not if that turns back too soon.
  bool MayTake(std::span<const Point> way) const;

  // Each remembers a tick of a flight. `rest` is what AfterOneStep left of the way.
  void Flee(std::span<const Point> way, std::span<const Point> rest);
  void StandAtBay();

 private:
  bool TurnsBack(Point towards) const;

  const Hider& hider_;
  double time_;
  std::optional<Route>& route_;
  // Of a dodge: when it is overdue, and where its last step began. Of a flight: when it may turn
  // back or leave off standing at bay, and the points ahead.
  Route before_ = {.goal_tag = kLeastTagOfGoal};
};

}  // namespace skulk
