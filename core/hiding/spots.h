// "Where can I hide?"
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/base/effort.h"
#include "core/hiding/hider.h"
#include "core/hiding/outlook.h"
#include "core/navigation/walker.h"

namespace skulk {

struct SpotQuery {
  double speed = 0;
  int64_t count = 0;
  double most_seconds = 0;        // To reach a spot.
  double separation = 0;          // Between two that Skulk picks.
  std::vector<Point> candidates;  // The game's own, to rank in place of Skulk's.
  std::function<bool(Point)> is_allowed;
};

struct Spot {
  Point place;
  std::optional<int> candidate;
  bool is_hidden = false;
  double safety = 0;  // From 0 to 1: about the chance of staying unseen there.
  Polyline path;      // Empty if it is not allowed, or cannot be reached in time.
  double seconds = 0;
  double seen_share = 0;  // Of the path's length.
  double score = 0;       // The safety, less for a long way and a seen one.
};

// The best first, against the observers as they are. The outlook must be lookahead's, and the hider
// must have confines.
std::vector<Spot> FindSpots(const SpotQuery& query, const Outlook& outlook, const Hider& hider,
                            Walker& walker, Effort& effort);

}  // namespace skulk
