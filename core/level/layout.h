// The triangulated level: which barriers lie on each triangle and along each edge.
#pragma once

#include <absl/status/statusor.h>

#include <compare>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/base/context.h"
#include "core/geometry/mesh.h"
#include "core/level/definition.h"
#include "core/level/notes.h"

namespace skulk {

// A set of barrier kinds. What is off the floor counts as wall.
using Kinds = uint8_t;
constexpr Kinds KindBit(BarrierKind kind) { return 1U << static_cast<unsigned>(kind); }
inline constexpr Kinds kWall = KindBit(BarrierKind::kWall);
inline constexpr Kinds kMovementOnly = KindBit(BarrierKind::kMovementOnly);
inline constexpr Kinds kSightOnly = KindBit(BarrierKind::kSightOnly);
inline constexpr Kinds kLowCover = KindBit(BarrierKind::kLowCover);
inline constexpr Kinds kStopsMovement = kWall | kMovementOnly | kLowCover;

// The barriers piled on one triangle or edge.
struct Pile {
  Kinds fixed = 0;
  std::vector<std::pair<uint32_t, Kinds>> switched;  // By index of switch.

  friend auto operator<=>(const Pile&, const Pile&) = default;
};

struct Switch {
  std::string key;
  bool starts_on = true;
};

struct Layout {
  Mesh mesh;
  Box bounds;                            // Of every floor and barrier.
  std::vector<Switch> switches;          // In order of key.
  std::vector<Pile> piles;               // Each distinct one once; the first is empty.
  std::vector<uint32_t> triangle_piles;  // Polygons.
  std::vector<uint32_t> edge_piles;      // Zero-width barriers, alike on both half-edges.

  const Pile& PileOn(uint32_t triangle) const { return piles[triangle_piles[triangle]]; }
  const Pile& PileAlong(uint32_t edge) const { return piles[edge_piles[edge]]; }
};

// Repairs and triangulates a valid definition, with every barrier in place whatever its switch.
absl::StatusOr<Layout> BuildLayout(const LevelDefinition& definition, int64_t max_crossings,
                                   const Context& context, Notes& notes);

}  // namespace skulk
