// Which straight moves, of any length, a body may make.
#pragma once

#include <optional>
#include <span>

#include "core/geometry/flood.h"
#include "core/level/scene.h"

namespace skulk {

// The cost of a move follows its length. For many short ones from one place, Surroundings is
// quicker. It keeps its buffers between calls, so each thread needs its own.
class Walker {
 public:
  // A move must be legal in each scene. They share their level and their temporary barriers.
  explicit Walker(std::span<const Scene* const> scenes) : scenes_(scenes) {}

  const Level& level() const { return scenes_.front()->level(); }
  std::span<const TemporaryBarrier> temporary() const { return scenes_.front()->temporary(); }
  std::span<const Scene* const> scenes() const { return scenes_; }

  bool IsWalkable(uint32_t triangle) const;
  bool StopsMovement(uint32_t edge) const;

  // Whether the move keeps farther than `radius` from all that blocks movement.
  bool Allows(const Segment& move, double radius);
  bool Fits(Point place, double radius) { return Allows({place, place}, radius); }
  // How many triangles the last of those looked at.
  int64_t LastCost() const { return static_cast<int64_t>(flood_.size()); }

  // The nearest place within `distance` where a body that does not fit at `place` does. A centre
  // that is on the floor stays on its side of every barrier.
  std::optional<Point> NearestFit(Point place, double radius, double distance);

 private:
  std::span<const Scene* const> scenes_;
  Flood flood_;
};

}  // namespace skulk
