#include "core/formats/csv.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk {
namespace {

// With a plain minus sign, and with each kind of space that groups digits as an apostrophe.
std::string Normalised(std::string_view field) {
  if (field.starts_with('\'')) field.remove_prefix(1);  // A spreadsheet's mark for "as typed".
  if (field.find_first_not_of("0123456789.,-") == std::string_view::npos) return std::string(field);
  return absl::StrReplaceAll(std::string(field), {{"\u2212", "-"},
                                                  {"\u2013", "-"},
                                                  {"\u2019", "'"},
                                                  {"\u00A0", "'"},
                                                  {"\u202F", "'"},
                                                  {" ", "'"}});
}

// A spreadsheet's #DIV/0! or ####, or a column named #, is none.
bool StartsWithComment(std::string_view text) {
  if (!text.starts_with('#')) return false;
  const std::string_view word = text.substr(1, text.find_first_of(" \n,;\t|") - 1);
  if (word.empty()) return text.size() == 1 || text[1] == ' ' || text[1] == '\n';
  return std::ranges::any_of(word, absl::ascii_islower) || absl::ascii_isdigit(word[0]) ||
         word[0] == '-';
}

bool IsGrouped(std::string_view whole, char mark) {
  if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
  const std::vector<std::string> groups = absl::StrSplit(std::string(whole), mark);
  return !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
         std::all_of(groups.begin() + 1, groups.end(), [](const std::string& group) {
           return group.size() == 3 && std::ranges::all_of(group, absl::ascii_isdigit);
         });
}

std::optional<double> ParseWithMark(std::string number, char decimal_mark) {
  size_t end = std::min(number.find(decimal_mark), number.size());
  for (const char group_mark : {decimal_mark == '.' ? ',' : '.', '\''}) {
    if (number.find(group_mark) == std::string::npos) continue;
    if (number.rfind(group_mark) > end || !IsGrouped(number.substr(0, end), group_mark)) {
      return std::nullopt;
    }
    end -= std::erase(number, group_mark);
  }
  if (end < number.size()) number[end] = '.';
  return ParseNumber(number);
}

}  // namespace

std::optional<CsvRow> CsvReader::Next() {
  while (!text_.empty()) {
    CsvRow row{.line = line_};
    if (StartsWithComment(text_)) text_.remove_prefix(std::min(text_.find('\n'), text_.size()));
    for (bool more = true; more;) {
      row.fields.push_back(ReadField());
      more = !text_.empty() && text_[0] != '\n';
      if (!text_.empty()) text_.remove_prefix(1);
    }
    ++line_;
    while (!row.fields.empty() && row.fields.back().empty()) row.fields.pop_back();
    if (!row.fields.empty()) return row;
  }
  return std::nullopt;
}

std::string CsvReader::ReadField() {
  const auto is_padding = [&](char c) { return c == ' ' || (c == '\t' && delimiter_ != '\t'); };
  while (!text_.empty() && is_padding(text_[0])) text_.remove_prefix(1);
  std::string field;
  while (text_.starts_with('"')) {
    const size_t close = text_.find('"', 1);
    if (close == std::string_view::npos) unclosed_quote_ = line_;
    const std::string_view quoted = text_.substr(1, close - 1);
    line_ += LineAt(quoted, quoted.size()) - 1;
    field += quoted;
    text_.remove_prefix(std::min(quoted.size() + 2, text_.size()));
    if (text_.starts_with('"')) field += '"';
  }
  const auto* end = std::ranges::find_if(text_, [&](char c) {
    return c == '\n' || c == delimiter_ || (delimiter_ == ' ' && c == '\t');
  });
  field.append(text_.begin(), end);
  text_.remove_prefix(end - text_.begin());
  return std::string(Trim(field));
}

void NumberStyle::Observe(std::string_view field) {
  const std::string number = Normalised(field);
  const bool with_point = ParseWithMark(number, '.').has_value();
  const bool with_comma = ParseWithMark(number, ',').has_value();
  has_decimal_point_ |= with_point && !with_comma;
  has_decimal_comma_ |= with_comma && !with_point;
}

absl::StatusOr<double> NumberStyle::Parse(std::string_view field) const {
  const std::string number = Normalised(field);
  const std::optional<double> with_point = ParseWithMark(number, '.');
  const std::optional<double> with_comma = ParseWithMark(number, ',');
  if (!with_point && !with_comma) {
    return InvalidArgument("expected a finite number, but found {}",
                           field.empty() ? "nothing" : Quoted(field));
  }
  if (!with_point || !with_comma || with_point == with_comma) {
    return with_point ? *with_point : with_comma.value_or(0);
  }
  if (has_decimal_point_ != has_decimal_comma_)
    return has_decimal_point_ ? *with_point : *with_comma;
  if (!has_decimal_point_) {
    if (number.find('.') != std::string::npos) return *with_point;
    // Spreadsheets separate with semicolons just where commas mark decimals.
    if (delimiter_ == ';') return *with_comma;
  }
  return InvalidArgument("{} could be {} or {}; write it with a decimal point and no grouping",
                         Quoted(field), *with_point, *with_comma);
}

}  // namespace skulk
