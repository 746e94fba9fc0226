// Removing the points that do not change a ring's or a polyline's shape.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>

#include "core/geometry/shapes.h"

namespace skulk {

enum class Redundancy { kRepeated, kCollinear };
using RedundancyObserver = absl::FunctionRef<void(Redundancy, Point)>;

Polyline SimplifyPolyline(std::span<const Point> points, RedundancyObserver on_removal);

// A last point that closes the ring is dropped without a word.
Ring SimplifyRing(std::span<const Point> points, RedundancyObserver on_removal);
Ring SimplifyRing(std::span<const Point> points);

}  // namespace skulk
