#pragma once

#include <limits>
#include <vector>

namespace skulk {

// A number for each place of a grid, row by row.
using CellMap = std::vector<float>;

// Where a map says nothing.
inline constexpr float kNoValue = std::numeric_limits<float>::quiet_NaN();

}  // namespace skulk
