// An agent's settings in words, such as "lookahead, speed 3, crouching".
#pragma once

#include <string>

#include "core/match/tick.h"

namespace skulk::page {

std::string TraitsOf(const Npc& npc);
std::string TraitsOf(const TickObserver& observer);
std::string TraitsOf(const Target& target);

}  // namespace skulk::page
