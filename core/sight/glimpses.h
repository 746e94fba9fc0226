// Whether a hider is seen between two steps.
#pragma once

#include <absl/container/node_hash_map.h>

#include <optional>

#include "core/sight/exposure.h"
#include "core/sight/timeline.h"

namespace skulk {

// The hider's centre is followed from one event of sight to the next, so that no beam is too thin
// to count, unless crossing it takes under a millionth of a step. Its rim is tested at every eighth
// of the step. A cone that turns counts as up to a degree wider. The switches are those of the
// earlier step. For one thread.
class Glimpses {
 public:
  static constexpr int64_t kMostBytes = int64_t{128} << 20;

  Glimpses(const SightMap& map, const Timeline& timeline, double radius, Stance stance)
      : map_(map), timeline_(timeline), radius_(radius), stance_(stance) {}

  // The share of the step after which a hider who makes the move at an even speed is first seen.
  std::optional<double> FirstDuring(int step, const Segment& move);

 private:
  struct Interval {
    std::vector<Stride> strides;      // Of every observer, and with no turn in any.
    std::vector<Exposure> exposures;  // At each eighth, if the hider has a radius.
  };

  const Interval& IntervalAfter(int step, Viewer& viewer);

  const SightMap& map_;
  const Timeline& timeline_;
  double radius_;
  Stance stance_;
  std::optional<Viewer> viewer_;
  absl::node_hash_map<int, Interval> intervals_;
  int64_t bytes_ = 0;
};

}  // namespace skulk
