#include "server/report/tables/csv_writer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

namespace skulk {
namespace {

// Whether a spreadsheet might run it. An apostrophe counts too, so that the guard can be undone.
bool NeedsGuard(std::string_view text) {
  constexpr std::array kSigns = {"=", "+", "-", "@", "＝", "＋", "－", "＠", "'"};
  if (text.empty()) return false;
  if (absl::ascii_iscntrl(text.front())) return true;
  while (!text.empty() && absl::ascii_isspace(text.front())) text.remove_prefix(1);
  return std::ranges::any_of(kSigns, [&](const char* sign) { return text.starts_with(sign); });
}

}  // namespace

void CsvWriter::EndRow() {
  text_ += "\r\n";
  row_has_begun_ = false;
}

void CsvWriter::Write(std::string_view text) {
  const std::string field = (NeedsGuard(text) ? "'" : "") + std::string(text);
  // Some spreadsheets split at semicolons or tabs too.
  if (field.find_first_of(",\"\r\n;\t") == std::string::npos) {
    text_ += field;
  } else {
    text_ += '"' + absl::StrReplaceAll(field, {{"\"", "\"\""}}) + '"';
  }
}

void CsvWriter::Write(Tidy number) {
  fmt::format_to(std::back_inserter(text_), "{:.15g}", number.value);
}

}  // namespace skulk
