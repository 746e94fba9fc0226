#pragma once

#include <string_view>

#include "core/base/status.h"

namespace skulk {

// The error for an enum's value that a newer client may know.
inline absl::Status UnknownValue(std::string_view field, int value) {
  return InvalidArgument("{}: {} is not one that this server knows", field, value);
}

}  // namespace skulk
