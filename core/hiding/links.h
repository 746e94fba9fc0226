#pragma once

#include <cstdint>
#include <vector>

#include "core/navigation/roadmap.h"

namespace skulk {

// One move takes the hider this many of its nodes' spacings.
inline constexpr double kSpacingsPerMove = 2.3;

// For each of a hider's nodes, those that it can get to in one move, its own included.
using Links = std::vector<std::vector<uint16_t>>;

Links LinksOf(const Scene& scene, const Roadmap& hiders, double radius);

}  // namespace skulk
