// Comparing outlines by their edges, whatever their order, their direction or where they are split.
#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "core/base/context.h"
#include "core/geometry/shapes.h"

namespace skulk {

struct EdgeChanges {
  bool IsEmpty() const { return added.empty() && removed.empty(); }
  Box Bounds() const;
  void Append(const EdgeChanges& other);

  std::vector<Segment> added;
  std::vector<Segment> removed;
};

// The stretches that more of one list's edges cover than of the other's, exactly. An edge of no
// length is a point, which only another such matches.
absl::StatusOr<EdgeChanges> CompareEdges(std::vector<Segment> before, std::vector<Segment> after,
                                         const Context& context);

// Edges that come within about a hundredth of `area`'s diagonal of each other stay together.
absl::StatusOr<std::vector<EdgeChanges>> GroupNearby(const EdgeChanges& changes, const Box& area,
                                                     const Context& context);

}  // namespace skulk
