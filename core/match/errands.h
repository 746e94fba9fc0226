// The ways that an NPC goes for reasons other than hiding. Each begins where the hider is.
#pragma once

#include "core/base/effort.h"
#include "core/hiding/hider.h"
#include "core/match/footing.h"

namespace skulk {

// The hider must have confines.
struct ErrandPlanner {
  const Hider& hider;
  const Situation& situation;
  Walker& walker;
  Effort& effort;

  // In the shadows if it can, and otherwise the shortest. It follows `route` while that holds, and
  // then plans it anew.
  Polyline WayTo(Point goal, const Exposure& exposure, double time, std::optional<Route>& route);
  // Out of all the regions; nothing if it is shut in.
  std::optional<Polyline> WayOutOf(std::span<const Fence> regions);
  // One step away from the bodies that it is too near to, if there are any. `seed` decides between
  // two that are at one point.
  std::optional<Polyline> WayApart(uint64_t seed);

 private:
  // The goal, or a place near it where the hider may be.
  Point Attainable(Point goal);
  Polyline Plan(Point goal, const Exposure& exposure, Route& route);
  // To the place nearest to a goal that is out of reach, if that is nearer than `nearest`.
  std::optional<Polyline> WayNearest(Point goal, double nearest, Effort& part);
  Polyline ShortestWayTo(Point goal, Effort& part);
};

// Keeps in the route what is left of it, as AfterOneStep gave that.
void Advance(Route& route, std::span<const Point> way, std::span<const Point> rest);

}  // namespace skulk
