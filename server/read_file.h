#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "core/base/limits.h"

namespace skulk {

// All of it, even from a pipe. An error begins with the path.
absl::StatusOr<std::string> ReadFile(const std::string& path, int64_t most_bytes = kMaxFileBytes);

}  // namespace skulk
