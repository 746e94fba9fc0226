#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>

#include <string_view>

namespace skulk {

inline bool IsGzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

// Unpacks gzip or zlib data, and hands each chunk to `take`, until that fails.
absl::Status Inflate(std::string_view bytes,
                     absl::FunctionRef<absl::Status(std::string_view)> take);

}  // namespace skulk
