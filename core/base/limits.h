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
inline constexpr int64_t kMaxPauses = 10'000;  // In one patrol.
inline constexpr int64_t kMaxSwitchEvents = 10'000;
inline constexpr int64_t kMaxGridCells = 128'000'000;  // Over the floor's bounding box.
inline constexpr int64_t kMaxReachInCells = 256;
inline constexpr int64_t kMaxCrowdReachInCells = 28;  // And of paths.
inline constexpr int64_t kMaxPathQuestions = 64;
inline constexpr int64_t kMaxPathSteps = 2'000'000;  // Paths x steps.
inline constexpr int64_t kMaxComparedCases = 64;
inline constexpr int64_t kMaxUncertainRuns = 1000;
inline constexpr int64_t kMaxRecheckSamples = 10'000;
inline constexpr int64_t kMaxListedPatches = 1000;
inline constexpr int64_t kMaxSightLines = 1'000'000;
inline constexpr int64_t kMaxNpcs = 512;  // In a tick, so that their memory fits in a token.
inline constexpr int64_t kMaxTargets = 1024;
inline constexpr int64_t kMaxPairs = 4096;  // Of an observer and a target.
inline constexpr int64_t kMaxTemporaryBarriers = 32;
inline constexpr int64_t kMaxTemporaryCorners = 32;
inline constexpr int64_t kMaxRegionVertices = 4096;  // In a tick, and forbidden to one NPC.
inline constexpr int64_t kMaxTablesInTick = 64;
inline constexpr int64_t kMaxTableBytesInTick = int64_t{1024} << 20;
inline constexpr int64_t kMaxWarmedAnalyses = 64;
inline constexpr int64_t kMaxWorkInTick = 1'000'000'000;  // NPCs x the work budget of each.
inline constexpr int64_t kMaxSpots = 256;
inline constexpr int64_t kMaxTokenBytes = 64'000;
inline constexpr int64_t kMaxPlaybookBytes = int64_t{256} << 20;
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
