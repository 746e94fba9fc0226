#pragma once

#include <span>
#include <vector>

#include "core/geometry/discs.h"

namespace skulk {

// Closed loops, one after another, with what they keep a body out of on their right.
struct Fence {
  std::vector<Segment> edges;
  double clearance = 0;  // That the body's centre must keep.
  double margin = 0;     // By which a path gives the corners more room than that.

  // Exact; the edges count.
  bool Holds(Point point) const;
};

// Either way of winding will do.
Fence FenceAround(const Polygon& polygon);

// Where a game does not let a body's centre go, barriers aside.
struct Confines {
  Disc leash;
  std::vector<Fence> fences;
  std::vector<Disc> others;  // One that the body is in already may not be gone further into.

  bool IsNone() const { return leash.radius == kInfinity && fences.empty() && others.empty(); }
  bool Allows(const Segment& move) const;
  bool IsCrowded(Point place) const;
};

}  // namespace skulk
