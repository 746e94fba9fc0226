#pragma once

#include <string>
#include <string_view>

namespace skulk {

// 64 lower-case hexadecimal digits.
std::string Sha256(std::string_view bytes);

}  // namespace skulk
