// The value of the places near one hider, between the nodes of its tables.
#pragma once

#include <span>
#include <vector>

#include "core/hiding/prospects.h"

namespace skulk {

// It keeps its buffers from one hider to the next, so each thread needs its own.
class Appraiser {
 public:
  // Gathers the nodes that bear on places within `reach`, and that no barrier parts from `place`.
  void Reset(std::span<const Prospect> prospects, const Scene& scene, Point place, double reach);

  // From 0 to 1.
  double ValueAt(Point point) const;

 private:
  struct Sample {
    Point place;
    double value;
  };
  struct Group {
    size_t end;  // Of its samples.
    double extent;
  };

  std::vector<Sample> samples_;
  std::vector<Group> groups_;  // One for each prospect.
};

}  // namespace skulk
