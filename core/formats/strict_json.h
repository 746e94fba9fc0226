#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string_view>

namespace skulk {

// Parses JSON with comments. A key given twice is an error, as is deep nesting or more than
// `max_values` values, which is found before the document is built.
absl::StatusOr<nlohmann::json> ParseStrictJson(std::string_view text, int64_t max_values);

}  // namespace skulk
