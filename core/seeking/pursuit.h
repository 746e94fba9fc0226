// How a seeker closes on a target that it has in sight.
#pragma once

#include <span>

#include "core/seeking/briefing.h"

namespace skulk {

// What a step leaves of the way to where their bodies touch, which is empty if they do already. It
// comes from another side than the teammates who are nearer. Nothing if there is no straight way.
std::optional<Polyline> WayToTouch(uint32_t target, const BriefedSeeker& pursuer,
                                   std::span<const BriefedSeeker* const> team,
                                   const Briefing& briefing);

}  // namespace skulk
