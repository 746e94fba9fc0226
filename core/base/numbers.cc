#include "core/base/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/status.h"

namespace skulk {
namespace {

double RoundToDigits(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

absl::Status CheckFinite(std::string_view field, double value) {
  if (std::abs(value) <= kMaxMagnitude) return absl::OkStatus();
  return InvalidArgument("{}: got {}; give a finite number within +/-{:g}", field, value,
                         kMaxMagnitude);
}

absl::Status CheckPositive(std::string_view field, double value) {
  if (value <= 0) return InvalidArgument("{}: got {}; give a number above zero", field, value);
  return CheckFinite(field, value);
}

absl::Status CheckNotNegative(std::string_view field, double value) {
  if (value < 0) return InvalidArgument("{}: got {}; give zero or more", field, value);
  return CheckFinite(field, value);
}

absl::Status CheckShare(std::string_view field, double value, double most) {
  if (value >= 0 && value <= most) return absl::OkStatus();
  return InvalidArgument("{}: got {}; give a share from 0 to {}", field, value, most);
}

double TidyProduct(double a, double b) { return RoundToDigits(a * b, 15); }

double RoundDownToNice(double value) {
  const double power = std::pow(10.0, std::floor(std::log10(value)));
  for (const double factor : {5.0, 2.0}) {
    if (factor * power <= value) return RoundToDigits(factor * power, 1);
  }
  return RoundToDigits(power, 1);
}

std::string Percentage(int64_t part, int64_t whole) {
  if (part == 0 || part == whole) return part == 0 ? "0.0%" : "100.0%";
  const double share = static_cast<double>(part) / static_cast<double>(whole);
  return fmt::format("{:.1f}%", std::clamp(100 * share, 0.1, 99.9));
}

}  // namespace skulk
