// Who sees whom at one tick of a replay, from which its page says why a move was made.
#pragma once

#include "core/base/status.h"
#include "core/match/situation.h"
#include "core/sight/exposure_cache.h"
#include "server/matches/rerun.h"

namespace skulk::page {

// The observers as the NPCs were told of them, with the seekers' moves as their next steps.
inline absl::StatusOr<Situation> SituationOf(const Level& level, const RerunTick& played) {
  SKULK_ASSIGN_OR_RETURN(Situation situation, SizeUp(level, played.tick, played.before));
  for (const SeekerOrder& order : played.result.hunt.orders) {
    if (!order.fault.ok() || played.tick.observers[order.observer].next) continue;
    situation.next_observers[order.observer].position = order.move.way[0];
    situation.next_observers[order.observer].heading = order.move.heading;
  }
  return situation;
}

// One tick, with what each observer sees now and after the step.
struct Moment {
  Moment(const SightMap& map, const RerunTick& rerun, const Situation& sized_up)
      : played(rerun),
        situation(sized_up),
        now(map, sized_up.now, sized_up.observers),
        next(map, sized_up.next, sized_up.next_observers) {}

  // The agents of other teams that pass a test, which is given a place among the observers.
  template <typename Test>
  std::vector<int> FoesOf(const Npc& npc, Test passes) const {
    std::vector<int> foes;
    for (size_t i = 0; i < played.observers.size(); ++i) {
      const bool is_friend = !npc.team.empty() && npc.team == played.tick.observers[i].team;
      if (!is_friend && passes(i)) foes.push_back(played.observers[i]);
    }
    return foes;
  }

  std::vector<int> WhoSees(const Npc& npc, Point place, ExposureCache& sight) const {
    return FoesOf(npc, [&](size_t i) {
      return !sight.To(ObserverSet().set(i), npc.stance).Hides(place, npc.radius);
    });
  }

  const RerunTick& played;
  const Situation& situation;
  ExposureCache now;
  ExposureCache next;
};

}  // namespace skulk::page
