#pragma once

#include <string_view>

namespace skulk {

// A hash of core's sources. The same request to the same version gives the same result.
std::string_view EngineVersion();

}  // namespace skulk
