// The part of a tick that is its seekers'.
#pragma once

#include "core/match/noticing.h"
#include "core/seeking/search_map.h"
#include "core/seeking/terrain.h"

namespace skulk {

struct SeekerOrder {
  uint32_t observer = 0;
  SeekerMove move;  // Its target is an index among the tick's targets.
  Waypoints waypoints;
  std::optional<Point> nudged_to;
  absl::Status fault;
};

struct Hunt {
  std::vector<SeekerOrder> orders;  // One for each seeker.
  std::vector<SearchMap> maps;      // On request. Their seekers are the tick's observers.
};

// Adds what must be remembered to the situation's memory, and puts each seeker's move among its
// next observers, for NPCs to hide from. An error's message begins with the field at fault.
absl::StatusOr<Hunt> MoveSeekers(const SightMap& map, const Tick& tick,
                                 std::span<const Notice> notices, const MatchMemory& before,
                                 const TerrainSource& terrains, const Context& context,
                                 Situation& situation);

// Those that the tick's seekers need with the cells that it asks for, and with each of the next
// two sizes.
absl::StatusOr<std::vector<TerrainKey>> TerrainsFor(const Level& level, const Tick& tick);

}  // namespace skulk
