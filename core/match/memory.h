// All that one tick of a match passes to the next. Its size has a bound for each agent, so that the
// token which carries it never has to drop anything.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/sight/pace.h"

namespace skulk {

// FNV-1a. Tokens hold these, so it must never change.
inline uint64_t Fingerprint(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

// When an NPC first had cause to react, and when it last did.
struct Alarm {
  double since = 0;
  double last = 0;
};

// The start of a way that an NPC has planned.
struct Route {
  static constexpr size_t kMostPoints = 2;

  uint32_t goal_tag = 0;
  double until = 0;  // When it is planned again.
  Polyline points;
  bool is_whole = false;
};

struct NpcMemory {
  std::optional<int> course;
  std::optional<Alarm> alarm;
  std::optional<Route> route;

  bool IsEmpty() const { return !course && !alarm && !route; }
};

struct ObserverMemory {
  Point position;
  Pace pace;
};

// Agents are under the fingerprints of their ids. One that misses a tick is forgotten.
struct MatchMemory {
  std::optional<double> time;
  // As events have left them, in order of key; empty before the first event.
  std::vector<bool> switches_on;
  std::map<uint64_t, ObserverMemory> observers;
  std::map<uint64_t, NpcMemory> npcs;
};

}  // namespace skulk
