// A match that is played a tick at a time, with NPCs and seekers going where they are told.
#pragma once

#include "core/match/play.h"
#include "tests/reference/kept_tables.h"
#include "tests/support.h"

namespace skulk {

class Arena {
 public:
  explicit Arena(const SightMap& map) : map_(map) {}

  absl::StatusOr<TickResult> Ask() const {
    return PlayTick(map_, tick, memory, patrol ? &*patrol : nullptr, tables, terrains);
  }

  // Observers that have a velocity move on too.
  std::vector<NpcMove> Play() {
    TickResult result = Ask().value();
    for (size_t i = 0; i < tick.npcs.size(); ++i) {
      if (result.moves[i].fault.ok()) tick.npcs[i].position = result.moves[i].position;
    }
    for (TickObserver& observer : tick.observers) {
      observer.pose.position =
          observer.pose.position + observer.velocity.value_or(Point()) * tick.step_seconds;
    }
    for (const SeekerOrder& order : result.hunt.orders) {
      if (order.fault.ok())
        tick.observers[order.observer].pose = {order.move.way[0], order.move.heading};
    }
    hunt = std::move(result.hunt);
    tick.search.evidence.clear();
    tick.time += tick.step_seconds;
    tick.events.clear();
    memory = std::move(result.memory);
    warnings = std::move(result.warnings);
    return result.moves;
  }

  // The first NPC's moves.
  std::vector<NpcMove> PlayFor(double seconds) {
    std::vector<NpcMove> moves(std::lround(seconds / tick.step_seconds));
    for (NpcMove& move : moves) move = Play()[0];
    return moves;
  }

  // Sets the tick to a step of an analysis, as a game that knows only positions would.
  void Replay(const Timeline& timeline, int step) {
    tick.time = timeline.TimeOf(step);
    tick.step_seconds = timeline.step_seconds();
    tick.observers.clear();
    for (size_t i = 0; i < timeline.ObserversAt(step).size(); ++i) {
      const Observer& now = timeline.ObserversAt(step)[i];
      const Observer& next = timeline.ObserversAt(step + 1)[i];
      tick.observers.push_back({.id = std::to_string(i),
                                .pose = {now.position, now.heading},
                                .cone = now.cone,
                                .next = Pose{next.position, next.heading}});
    }
    const std::vector<Switch>& switches = map_.level().layout().switches;
    tick.events.clear();
    for (size_t i = 0; i < switches.size(); ++i) {
      tick.switches[switches[i].key] = timeline.SceneAt(step).switches_on()[i];
      tick.events.push_back({timeline.TimeOf(step + 1), switches[i].key,
                             timeline.SceneAt(step + 1).switches_on()[i]});
    }
    if (patrol) patrol->time = tick.time;
  }

 private:
  const SightMap& map_;

 public:
  Tick tick;
  MatchMemory memory;
  std::optional<KnownPatrol> patrol;
  TableSource tables = reference::KeptTables(map_);
  TerrainSource terrains = reference::KeptTerrains(map_.level());
  std::vector<TickWarning> warnings;
  Hunt hunt;
};

}  // namespace skulk
