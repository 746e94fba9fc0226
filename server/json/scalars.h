// The forms that single values take in protobuf's JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace skulk::json {

// How many of the bytes are valid UTF-8, from the first.
size_t Utf8PrefixLength(std::string_view bytes);

// A whole number within the type's range, however it is written: 1000, 1000.0 or 1e3. For signed
// and unsigned integers of 32 and 64 bits.
template <typename Integer>
std::optional<Integer> ParseInteger(std::string_view text);

// The nearest float or double, unless that is infinite. Also NaN, Infinity and -Infinity.
template <typename Real>
std::optional<Real> ParseReal(std::string_view text);

// In either alphabet, with or without padding.
std::optional<std::string> ParseBase64(std::string_view text);

// Between RFC 3339, from the year 1 to 9999, and a serialised Timestamp.
std::optional<std::string> ParseTimestamp(std::string_view text);
std::string FormatTimestamp(std::string_view wire);

}  // namespace skulk::json
