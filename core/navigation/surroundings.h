// Which straight moves a body may make from one place.
#pragma once

#include <span>
#include <vector>

#include "core/geometry/flood.h"
#include "core/level/scene.h"

namespace skulk {

// It keeps its buffers between places, so each thread needs its own.
class Surroundings {
 public:
  // Finds the barriers, of any of the scenes, that a move of up to `reach` from `place` could meet.
  void Reset(std::span<const Scene* const> scenes, Point place, double reach, double radius);

  // Whether the move keeps farther than the radius from all that blocks movement. The move to the
  // place itself says whether the body fits there.
  bool AllowsMoveTo(Point target) const;
  // Whether every move within the reach is legal.
  bool IsFree() const { return is_on_floor_ && barriers_.empty(); }

 private:
  void Gather(const Scene& scene, double distance);

  Point place_;
  double radius_ = 0;
  bool is_on_floor_ = false;
  std::vector<Segment> barriers_;
  Flood flood_;
};

}  // namespace skulk
