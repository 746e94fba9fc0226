#pragma once

#include <absl/status/statusor.h>

#include "core/geometry/shapes.h"
#include "core/level/scene.h"

namespace skulk {

struct Cone {
  double field_of_view = 360;  // Degrees.
  double range = kInfinity;
};

struct Observer {
  Point position;
  double heading = 0;  // Degrees from +x towards +y.
  Cone cone;
  Point velocity;        // Units a second, as it arrives here.
  double pace = 0;       // Its usual speed; zero if that is not known.
  double turn_rate = 0;  // Degrees a second.

  bool SeesAllRound() const { return cone.field_of_view >= 360; }
  // The cone's edges, as directions from the origin.
  Segment RightEdge() const { return {{}, DirectionOf(heading - cone.field_of_view / 2)}; }
  Segment LeftEdge() const { return {{}, DirectionOf(heading + cone.field_of_view / 2)}; }
};

// An error's message begins with the field at fault.
absl::Status Validate(const Cone& cone);

// Where an observer given at `position` stands: there, or a hair away if rounding put it into a
// wall, or up to `nudge` away. Deeper in a wall is an error that names the nearest open point.
absl::StatusOr<Point> PlaceObserver(const Scene& scene, Point position, double nudge = 0);

}  // namespace skulk
