#pragma once

#include <fmt/core.h>

#include <random>
#include <string>

namespace skulk {

// 16 hexadecimal digits.
inline std::string RandomId() {
  std::random_device device;
  return fmt::format("{:08x}{:08x}", device(), device());
}

}  // namespace skulk
