// Moves and paths straight from their definitions, by scanning every barrier.
#pragma once

#include <vector>

#include "core/level/scene.h"

namespace skulk::reference {

class SlowWalker {
 public:
  SlowWalker(const Scene& scene, double radius)
      : scene_(scene), radius_(radius), barriers_(scene.MovementBarriers()) {}

  bool Allows(Point from, Point to) const;
  bool Allows(const Polyline& path) const;
  // By way of eight points around each end of every barrier. Infinite if there is no such path.
  double Distance(Point from, Point to) const;

 private:
  const Scene& scene_;
  double radius_;
  std::vector<Segment> barriers_;
};

}  // namespace skulk::reference
