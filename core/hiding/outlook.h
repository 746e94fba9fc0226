// What a hider knows of the coming step.
#pragma once

#include <absl/container/inlined_vector.h>

#include <span>

#include "core/hiding/value_table.h"
#include "core/sight/exposure.h"

namespace skulk {

// Lookahead plans at least this far ahead, however short a step is.
inline constexpr double kStrideSeconds = 0.2;

// The value of each of a table's hider nodes against the observers who share that table.
struct Prospect {
  const ValueTable* table;
  std::span<const float> values;
};

// It points into the Lookout that made it. Any number of threads may share it.
struct Outlook {
  const SightMap* map;
  std::span<const Scene* const> scenes;  // A move must be legal in each. The first is the next's.
  Stance stance;
  const Exposure* exposure;

  // For lookahead: at the end of a stride.
  double steps_in_stride = 1;
  const Exposure* exposure_ahead = nullptr;
  absl::InlinedVector<Prospect, 2> prospects;

  // For shadow centering: where views end on open floor, each with the shadow on its left.
  std::span<const Segment> shadow_edges;
};

}  // namespace skulk
