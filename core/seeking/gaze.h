// Which way a seeker should face. Angles are in degrees.
#pragma once

#include "core/seeking/sketch.h"
#include "core/sight/view.h"

namespace skulk {

// From -180 to 180, after turning the shorter way by no more than `most`.
double TurnedTowards(double heading, double wanted, double most);

// The heading that keeps a bearing well within the cone. Near the middle it follows gently, so that
// a target who fidgets at arm's length does not whip the far end of the cone about.
double HeadingToFollow(const Observer& eye, double bearing, double seconds);

// The heading that puts the most weight into the cone for the time that turning to it takes, or
// nothing if no weight can be seen. The eye has the present heading, and turns at its turn rate.
std::optional<double> BestHeading(const Observer& eye, std::span<const float> weights,
                                  const Sketch& sketch, Viewer& viewer);

}  // namespace skulk
