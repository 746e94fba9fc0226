#include "server/json/scalars.h"

#include <absl/strings/ascii.h>
#include <absl/strings/charconv.h>
#include <absl/strings/escaping.h>
#include <absl/time/time.h>
#include <google/protobuf/util/time_util.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace skulk::json {
namespace {

using google::protobuf::Timestamp;
using google::protobuf::util::TimeUtil;

// Succeeds only if all of the text is used.
template <typename Number>
std::errc FromChars(std::string_view text, Number& number) {
  const char* last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, number);
  return end == last ? error : std::errc::invalid_argument;
}

bool Take(std::string_view& text, char character) {
  if (!text.starts_with(character)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

// "-1.5e3" as "-1500". Moving the point keeps all 64 bits, as going through a double would not.
std::optional<std::string> InPlainDigits(std::string_view text) {
  const std::string sign = Take(text, '-') ? "-" : "";
  std::string digits(TakeDigits(text));
  if (digits.empty()) return std::nullopt;
  int64_t zeros = 0;
  if (Take(text, '.')) {
    const std::string_view fraction = TakeDigits(text);
    if (fraction.empty()) return std::nullopt;
    digits += fraction;
    zeros -= std::ssize(fraction);
  }
  if (Take(text, 'e') || Take(text, 'E')) {
    const bool negative = !Take(text, '+') && Take(text, '-');
    int exponent = 0;
    if (FromChars(TakeDigits(text), exponent) != std::errc()) return std::nullopt;
    zeros += negative ? -exponent : exponent;
  }
  if (!text.empty()) return std::nullopt;
  for (; digits.ends_with('0'); ++zeros) digits.pop_back();
  if (digits.empty()) return "0";
  if (zeros < 0 || zeros > std::numeric_limits<uint64_t>::digits10) return std::nullopt;
  return sign + digits + std::string(zeros, '0');
}

}  // namespace

size_t Utf8PrefixLength(std::string_view bytes) {
  if (std::ranges::all_of(bytes, absl::ascii_isascii)) return bytes.size();
  struct {
    void Put(char /*byte*/) {}
  } nowhere;
  rapidjson::MemoryStream stream(bytes.data(), bytes.size());
  while (stream.Tell() < bytes.size()) {
    const size_t length = stream.Tell();
    if (!rapidjson::UTF8<>::Validate(stream, nowhere)) return length;
  }
  return bytes.size();
}

template <typename Integer>
std::optional<Integer> ParseInteger(std::string_view text) {
  Integer integer = 0;
  if (FromChars(text, integer) == std::errc()) return integer;
  const std::optional<std::string> digits = InPlainDigits(text);
  if (digits && FromChars(*digits, integer) == std::errc()) return integer;
  return std::nullopt;
}

template std::optional<int32_t> ParseInteger(std::string_view text);
template std::optional<int64_t> ParseInteger(std::string_view text);
template std::optional<uint32_t> ParseInteger(std::string_view text);
template std::optional<uint64_t> ParseInteger(std::string_view text);

template <typename Real>
std::optional<Real> ParseReal(std::string_view text) {
  if (text == "NaN") return std::numeric_limits<Real>::quiet_NaN();
  if (text == "Infinity") return std::numeric_limits<Real>::infinity();
  if (text == "-Infinity") return -std::numeric_limits<Real>::infinity();
  // Else "inf" and "nan" would pass.
  if (text.empty() || !absl::ascii_isdigit(text.back())) return std::nullopt;
  Real real = 0;
  const std::errc error = FromChars(text, real);
  if (error == std::errc()) return real;
  if (error != std::errc::result_out_of_range) return std::nullopt;
  // Unlike the standard's, this tells what is too small from what is too large.
  absl::from_chars(std::to_address(text.begin()), std::to_address(text.end()), real);
  return real == 0 ? std::optional(real) : std::nullopt;
}

template std::optional<float> ParseReal(std::string_view text);
template std::optional<double> ParseReal(std::string_view text);

std::optional<std::string> ParseBase64(std::string_view text) {
  const absl::string_view encoded(text.data(), text.size());
  std::string bytes;
  if (absl::Base64Unescape(encoded, &bytes) || absl::WebSafeBase64Unescape(encoded, &bytes)) {
    return bytes;
  }
  return std::nullopt;
}

// Protobuf's own parser throws if an offset takes the time out of range.
std::optional<std::string> ParseTimestamp(std::string_view text) {
  absl::Time time;
  if (!std::ranges::all_of(text, absl::ascii_isgraph) ||
      !absl::ParseTime(absl::RFC3339_full, std::string(text), &time, nullptr)) {
    return std::nullopt;
  }
  const auto [seconds, nanos] = absl::ToTimespec(time);
  if (seconds < TimeUtil::kTimestampMinSeconds || seconds > TimeUtil::kTimestampMaxSeconds) {
    return std::nullopt;
  }
  Timestamp parsed;
  parsed.set_seconds(seconds);
  parsed.set_nanos(static_cast<int32_t>(nanos));
  return parsed.SerializeAsString();
}

std::string FormatTimestamp(std::string_view wire) {
  Timestamp time;
  time.ParseFromArray(wire.data(), static_cast<int>(wire.size()));
  return TimeUtil::ToString(time);
}

}  // namespace skulk::json
