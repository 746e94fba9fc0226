// Tables of numbers as people and spreadsheets save them.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skulk {

struct CsvRow {
  int line = 0;
  std::vector<std::string> fields;  // Trimmed, and without the empty ones at the end.
};

// Gives the rows that are neither blank nor comments. A space as delimiter is any run of blanks.
class CsvReader {
 public:
  CsvReader(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {}

  std::optional<CsvRow> Next();
  // The line on which a quote opened that the file never closed, once that row has been read.
  std::optional<int> unclosed_quote() const { return unclosed_quote_; }

 private:
  std::string ReadField();

  std::string_view text_;
  char delimiter_;
  int line_ = 1;
  std::optional<int> unclosed_quote_;
};

// Whether 1,234 is a thousand and more or one and a bit is decided by the file's other numbers.
class NumberStyle {
 public:
  explicit NumberStyle(char delimiter) : delimiter_(delimiter) {}

  // Show it every number before parsing any.
  void Observe(std::string_view field);
  absl::StatusOr<double> Parse(std::string_view field) const;

 private:
  char delimiter_;
  bool has_decimal_point_ = false;
  bool has_decimal_comma_ = false;
};

}  // namespace skulk
