// Text files as editors, spreadsheets and Windows save them.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skulk {

// To UTF-8 with \n line ends, from UTF-8, UTF-16 or UTF-32 with or without a byte-order mark, or
// from Windows-1252. An empty or binary file is an error.
absl::StatusOr<std::string> DecodeText(std::string_view bytes);

bool IsUtf8(std::string_view bytes);

// The line, counted from 1, that holds a byte.
int LineAt(std::string_view text, size_t offset);

std::vector<std::string_view> SplitLines(std::string_view text);
std::string_view Trim(std::string_view text);
std::string Lower(std::string_view text);

// A finite number with a decimal point, and nothing else.
std::optional<double> ParseNumber(std::string_view text);

}  // namespace skulk
