// The strategy that plans against where the observers may go. docs/strategies.md gives the method.
#pragma once

#include "core/hiding/appraiser.h"
#include "core/hiding/vicinity.h"

namespace skulk {

// Nothing if none of the points that it tries is safe.
std::optional<Move> MostPromisingMove(const Outlook& outlook, const Hider& hider,
                                      Vicinity& vicinity, Appraiser& appraiser);

}  // namespace skulk
