// How seekers keep out of each other's way.
#pragma once

#include <span>

#include "core/seeking/briefing.h"

namespace skulk {

// Changes the moves, one for each seeker, so that their bodies stay apart. One steps round
// another if it can, and otherwise waits. Only where waiting might never end does it squeeze past.
void KeepApart(const Briefing& briefing, std::span<SeekerMove* const> moves);

}  // namespace skulk
