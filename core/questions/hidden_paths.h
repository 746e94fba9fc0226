// The best ways for one hider who knows the whole scenario.
#pragma once

#include <string>

#include "core/analysis/plan.h"

namespace skulk {

enum class PathKind { kLongestLived, kLeastWalking, kEarliestArrival };

struct PathQuestion {
  std::string name;
  PathKind kind = PathKind::kLongestLived;
  GivenPoint from;
  GivenPoint to;  // A name may be a region's.
  GivenRegion to_region;
  std::optional<double> deadline;
  bool strict = false;  // Whether its moves must be hidden between their steps too.
  int64_t work_budget = 1'000'000'000;
};

struct PlannedPath {
  PathQuestion question;
  Point from;
  std::optional<Point> to;
  std::shared_ptr<const Level> to_region;
};

enum class PathEnd { kNoRoom, kSeenAtStart, kLasts, kFound, kArrives, kFallsShort };

struct HiddenPath {
  PathEnd end = PathEnd::kNoRoom;
  Polyline places;  // One for each step.
  std::optional<double> seconds_to_spare;
  std::optional<double> distance_left;
  std::optional<double> seen_between_steps;  // The first such time.
  bool cut_short = false;                    // If so, it was found as if it were not strict.
};

// An error's message begins with the question's field at fault.
absl::StatusOr<PlannedPath> PlanPath(const PathQuestion& question, const Timeline& timeline,
                                     const Budgets& budgets, const Context& context);

absl::StatusOr<std::vector<HiddenPath>> FindHiddenPaths(const SightMap& map,
                                                        std::span<const PlannedPath> paths,
                                                        Board& board, const Context& context);

// An upper estimate, beyond the board's.
int64_t HiddenPathBytes(const AnalysisPlan& plan, const PathQuestion& question);

}  // namespace skulk
