// The game whose values a table holds: an observer steps from node to node by chance, and a hider
// answers each step as best it can.
#pragma once

#include <absl/status/statusor.h>

#include <compare>
#include <cstdint>
#include <vector>

#include "core/hiding/links.h"
#include "core/sight/observer.h"
#include "core/sight/sight_map.h"

namespace skulk {

inline constexpr int kHeadings = 8;
inline constexpr double kDegreesPerHeading = 360.0 / kHeadings;
inline constexpr float kFullValue = INT16_MAX;

// What a table is built for.
struct TableKey {
  double spacing = 0;      // Of the hider's nodes.
  double speed_ratio = 0;  // The hider's to the observer's.
  double radius = 0;
  Stance stance = Stance::kStanding;
  double field_of_view = 0;
  double range = 0;

  friend auto operator<=>(const TableKey&, const TableKey&) = default;
};

// How far the observer goes in one move.
inline double ObserverMoveOf(const TableKey& key) {
  return kSpacingsPerMove * key.spacing / key.speed_ratio;
}

// Values from 0 to kFullValue, by observer node, heading and hider node.
absl::StatusOr<std::vector<int16_t>> SolveTableGame(const SightMap& map, const Scene& scene,
                                                    const TableKey& key, const Roadmap& hiders,
                                                    const Links& links, const Roadmap& observers,
                                                    const Context& context);

}  // namespace skulk
