// The URIs by which a file refers to others, or holds them.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

namespace skulk {

// A % that begins no escape stays as it is.
std::string PercentDecoded(std::string_view text);

bool IsDataUri(std::string_view uri);
absl::StatusOr<std::string> DataIn(std::string_view uri);

}  // namespace skulk
