// Going along a path, one straight step at a time.
#pragma once

#include <span>

#include "core/navigation/confines.h"
#include "core/navigation/walker.h"

namespace skulk {

// The path's end, if it is shorter than `distance`.
Point PointAlong(std::span<const Point> path, double distance);

// The path from `start` through the points, up to its first leg that is not legal.
Polyline LegalPartOf(Point start, std::span<const Point> points, Walker& walker,
                     const Confines& confines, double radius);

// What is left of a legal path after one step of up to `reach`; it begins where that step ends. A
// step that goes round another body leaves the path, and then nothing follows it.
Polyline AfterOneStep(std::span<const Point> path, Walker& walker, const Confines& confines,
                      double radius, double reach);

}  // namespace skulk
