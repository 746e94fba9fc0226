#pragma once

#include "core/hiding/lookout.h"
#include "core/hiding/mover.h"
#include "core/match/footing.h"
#include "core/match/known_patrol.h"

namespace skulk {

// Decides the moves of one tick's NPCs, one NPC at a time. All that it is given must outlive it.
class Director {
 public:
  // The patrol may be null. If it is not, the observers must be keeping to it.
  Director(const SightMap& map, const Tick& tick, const Situation& situation, TableShelf& tables,
           const KnownPatrol* patrol);

  Walker& walker() { return walker_; }

  // Brings the NPC's memory up to date. It fails only for want of a table.
  absl::StatusOr<NpcMove> Direct(const Npc& npc, const Footing& footing, NpcMemory& memory);

 private:
  class Decision;

  // The observers at the next step, as if each saw all round.
  ExposureCache& AllRound();

  const SightMap& map_;
  const Tick& tick_;
  const Situation& situation_;
  const KnownPatrol* patrol_;
  Lookout lookout_;
  ExposureCache present_;
  std::optional<ExposureCache> all_round_;
  Walker walker_;
  Mover mover_;
  // Most NPCs of a match are as fast as the one before, and rounding a reach is slow.
  double last_speed_ = 0;
  double last_reach_ = 0;
};

}  // namespace skulk
