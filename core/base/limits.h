// Input past these limits is refused before anything is allocated for it. docs/limits.md lists
// them.
#pragma once

#include <cstdint>

namespace skulk {

inline constexpr double kMaxMagnitude = 1e12;  // Of any coordinate, distance, speed or time.
inline constexpr int64_t kMaxVertices = 2'000'000;
inline constexpr int64_t kMaxNameBytes = 256;
inline constexpr int64_t kMaxNamedFeatures =
    4096;  // Of routes, points, regions and switches, each.
inline constexpr int64_t kMaxBytesOfNames = 256 << 10;  // Likewise.
inline constexpr int64_t kMaxOverlappingSwitches = 64;
inline constexpr int64_t kMaxNotes = 5000;  // Of repairs and of warnings, each.
inline constexpr int64_t kMaxObservers = 256;
inline constexpr int64_t kMaxSteps = 1'000'000;
inline constexpr int64_t kMaxObserverSteps = 10'000'000;
inline constexpr int64_t kMaxSwitchEvents = 10'000;
inline constexpr int64_t kMaxGridCells = 128'000'000;  // Over the floor's bounding box.
inline constexpr int64_t kMaxReachInCells = 256;
inline constexpr int64_t kMaxSightLines = 1'000'000;
inline constexpr int64_t kMaxLabels = 64;
inline constexpr int64_t kLeastImageWidth = 640;
inline constexpr int64_t kMaxImageWidth = 8192;
inline constexpr int64_t kMaxRequestBytes = int64_t{64} << 20;
inline constexpr int64_t kMaxFileBytes = int64_t{256} << 20;

// The limits that an operator can set.
struct Budgets {
  int64_t crossings = 1'000'000;             // Between the edges of one level.
  double work = 1e14;                        // Cells x steps x move offsets of one analysis.
  int64_t job_memory = int64_t{4096} << 20;  // Bytes, of all running jobs together.

  // For what was accepted once: it stays readable even if a budget has been lowered since.
  static Budgets Unlimited() { return {INT32_MAX, 1e300, INT64_MAX}; }
};

}  // namespace skulk
