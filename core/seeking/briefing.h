// All that a tick tells its seekers. What it points to must outlive the search.
#pragma once

#include <functional>

#include "core/perception/awareness.h"
#include "core/perception/network.h"
#include "core/seeking/seeker.h"
#include "core/seeking/terrain.h"

namespace skulk {

struct BriefedTarget {
  uint64_t key = 0;
  Point position;
  double radius = 0;
  Stance stance = Stance::kStanding;
  std::optional<double> speed;
};

// What one seeker makes of a target that it looks for.
struct Sighting {
  uint32_t target = 0;
  double visibility = 1;   // The game's word, or 1.
  bool is_sensed = false;  // Its awareness is not falling.
  double awareness = 0;
};

struct BriefedSeeker {
  const Sighting* SightingOf(uint32_t target) const {
    const auto found = std::ranges::find(sightings, target, &Sighting::target);
    return found == sightings.end() ? nullptr : &*found;
  }

  uint64_t key = 0;
  std::optional<uint64_t> team;
  const Seeker* traits = nullptr;
  Observer eye;
  Point footing;  // Where its body fits: at the eye, or near it.
  std::vector<Sighting> sightings;
};

struct Briefing {
  const SightMap& map;
  const Scene& scene;
  Walker& walker;  // For the coming step.
  double time = 0;
  double seconds_since_last = 0;
  double step_seconds = 0;
  std::vector<BriefedSeeker> seekers;
  std::vector<BriefedTarget> targets;
  std::function<double(Point)> light;  // The regions' factor on sight. Null if there are none.
  const Network& network;
  Attention attention;
  const SearchSettings& settings;
  int64_t work_budget = 0;
  int64_t bytes_of_memory = 0;
};

}  // namespace skulk
