#pragma once

#include <string_view>

namespace skulk {

// Gives any bytes to a parser, which is named as its folder of seeds is. Returns whether it made
// something of them, and aborts if it breaks a promise.
bool Exercise(std::string_view parser, std::string_view bytes);

}  // namespace skulk
