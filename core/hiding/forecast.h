// What tables cannot know: that the way out of one observer's sight leads into another's, and which
// doors are shut. docs/strategies.md gives the method.
#pragma once

#include <span>
#include <vector>

#include "core/hiding/value_table.h"
#include "core/sight/viewer.h"

namespace skulk {

inline constexpr int kForecastMoves = 6;

struct Threat {
  const ValueTable* table;
  Observer observer;
};

// Whether a scene has barriers that tables leave out.
bool DiffersFromTables(const Scene& scene);

// The value of each hider node, from 0 to 1, against observers who are likely to keep their courses
// for a few moves. Their tables must have the same hider nodes.
std::vector<float> Forecast(Viewer& viewer, std::span<const Threat> threats, double move_seconds);

}  // namespace skulk
