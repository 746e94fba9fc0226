// Where a seeker goes when it has nothing to go by.
#pragma once

#include "core/seeking/decision.h"

namespace skulk {

// The parcel to look at next, if any that it can reach is unswept. What is unknown comes before
// what only wants another look.
std::optional<uint32_t> NearestUnswept(const BriefedSeeker& seeker, const Beat& beat,
                                       const Travel& travel);

// One that it can reach, picked in proportion to its area.
uint32_t RandomParcel(const BriefedSeeker& seeker, const Briefing& briefing, const Travel& travel);

}  // namespace skulk
