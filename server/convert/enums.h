#pragma once

#include <string_view>

#include "core/base/status.h"

namespace skulk {

// The error for an enum's value that a newer client may know.
inline absl::Status UnknownValue(std::string_view field, int value) {
  return InvalidArgument("{}: {} is not one that this server knows", field, value);
}

inline absl::Status CheckCount(std::string_view field, int64_t count, int64_t limit) {
  if (count <= limit) return absl::OkStatus();
  return TooLarge("{}: got {}; the limit is {}", field, count, limit);
}

}  // namespace skulk
