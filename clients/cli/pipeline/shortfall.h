// Tells apart why a path does not arrive: the guards, the time or the walls.
#pragma once

#include "clients/cli/pipeline/investigator.h"

namespace skulk::cli {

// By one more analysis, in which nobody watches. Empty if the order's path does not fall short, or
// that analysis cannot be had.
std::string ExplainShortfall(Investigator& investigator, const Order& order,
                             const Quantity& quantity);

}  // namespace skulk::cli
