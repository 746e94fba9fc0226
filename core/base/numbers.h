// Checks and roundings of the numbers that users give.
#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace skulk {

// Each refuses NaN, infinity and anything past kMaxMagnitude too, and names `field`.
absl::Status CheckFinite(std::string_view field, double value);
absl::Status CheckPositive(std::string_view field, double value);
absl::Status CheckNotNegative(std::string_view field, double value);
absl::Status CheckShare(std::string_view field, double value, double most = 1);

// The product rounded to 15 significant digits, so that 1.5 units a second for
// 0.2 seconds is the 0.3 that a user would type and not its neighbour.
double TidyProduct(double a, double b);

// The largest of 1, 2, 5, 10, 20, ... (or 0.5, 0.2, ...) that does not exceed a positive `value`.
double RoundDownToNice(double value);

// "12.3%". Only all is 100.0%, and only none is 0.0%.
std::string Percentage(int64_t part, int64_t whole);

}  // namespace skulk
