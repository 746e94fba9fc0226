// The places where a shortest path may bend: just clear of the corners that jut into the floor.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "core/base/effort.h"
#include "core/navigation/confines.h"
#include "core/navigation/walker.h"

namespace skulk {

struct Bend {
  Point place;
  // The directions in which a path that hugs the corner arrives here and leaves, of length 1.
  Point in;
  Point out;
  double clearance;  // From its corner.

  // A shortest path passes a bend only along a line that leaves the corner to one side.
  bool IsTangent(Point direction) const {
    const double slack = 1e-4 * (std::abs(direction.x) + std::abs(direction.y));
    const auto [least, most] = std::minmax({Cross(direction, in), Cross(direction, out)});
    return least <= slack && most >= -slack;
  }
};

// Finds them as a search comes to them, so that nothing is prepared for a level, a radius or a
// setting of the switches. A corner's arc is drawn as lines that turn by 45 degrees at most, which
// takes up to 8% more room than the body does.
class Bends {
 public:
  Bends(const Walker& walker, double radius, const Confines& confines);

  const Bend& operator[](uint32_t index) const { return bends_[index]; }
  size_t size() const { return bends_.size(); }

  // Those of the corners in a point's straight reach, and of all that is not in the mesh.
  // The result lasts until the next call.
  std::span<const uint32_t> InReachOf(Point place, Effort& effort);

 private:
  struct Run {
    uint32_t first = 0;
    uint32_t end = 0;
  };

  // For the corner between two edges that have the floor on their left.
  Run AddAround(const Segment& in, const Segment& out, double radius);
  // The corner that a half-edge of a walkable triangle leaves.
  void Visit(uint32_t edge);

  const Walker& walker_;
  double radius_;
  std::vector<Bend> bends_;
  uint32_t outside_mesh_ = 0;                // So many come first, and are in everyone's reach.
  absl::flat_hash_map<uint32_t, Run> runs_;  // By half-edge.
  std::vector<uint32_t> in_reach_;
};

}  // namespace skulk
