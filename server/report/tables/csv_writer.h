// CSV as RFC 4180 has it, which a spreadsheet can open safely.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace skulk {

// A number that was computed, and whose last digits would show only rounding.
struct Tidy {
  double value;
};

// Text that is no user's, and needs neither quotes nor a guard.
struct Verbatim {
  std::string_view text;
};

class CsvWriter {
 public:
  // Fields are text, truth values or numbers, each of which may be optional. A number has the
  // digits needed to read it back, and is left blank if it is NaN.
  template <typename... Fields>
  CsvWriter& Add(const Fields&... fields) {
    ((BeginField(), Write(fields)), ...);
    return *this;
  }
  void EndRow();

  size_t size() const { return text_.size(); }
  // What was written since the last time.
  std::string Take() { return std::exchange(text_, {}); }

 private:
  void BeginField() {
    if (std::exchange(row_has_begun_, true)) text_ += ',';
  }

  void Write(std::string_view text);
  void Write(Tidy number);
  void Write(Verbatim verbatim) { text_ += verbatim.text; }

  template <typename Number>
    requires std::is_arithmetic_v<Number>
  void Write(Number number) {
    if (!std::isnan(number)) fmt::format_to(std::back_inserter(text_), "{}", number);
  }

  template <typename Value>
  void Write(const std::optional<Value>& value) {
    if (value) Write(*value);
  }

  std::string text_;
  bool row_has_begun_ = false;
};

// For a field of a message that may be absent.
template <typename Value>
std::optional<Value> If(bool is_present, Value value) {
  return is_present ? std::optional(value) : std::nullopt;
}

}  // namespace skulk
