// docs/limits.md lists these.
#pragma once

#include <cstdint>

namespace skulk {

inline constexpr int64_t kMaxSeekers = 64;
inline constexpr int64_t kMaxScents = 8;  // On one map. The oldest makes way for a new one.
inline constexpr int64_t kMaxEvidence = 256;
inline constexpr int64_t kMaxSeekerRadii = 8;       // In a tick, for each takes a terrain.
inline constexpr int64_t kMaxSearchCells = 65'536;  // Over the floor's bounding box.
inline constexpr int64_t kMaxHopsInTick = 512;      // Cells by which a belief spreads.
// Of the level's. In a much larger cell, the whole floor would be taken for a sliver.
inline constexpr double kMaxDiagonalsInSearchCell = 100;
inline constexpr int64_t kMaxEpisodes = 100'000;
inline constexpr int64_t kMaxEpisodeSteps = 10'000;

}  // namespace skulk
