#include "core/formats/text.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/base/status.h"

namespace skulk {
namespace {

using namespace std::string_view_literals;

std::optional<std::string> Converted(std::string_view bytes, const char* from, const char* to) {
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  const absl::Cleanup close = [&] { iconv_close(converter); };
  std::string text;
  char* input = const_cast<char*>(bytes.data());
  for (size_t input_left = bytes.size(); input_left > 0;) {
    std::array<char, 65536> buffer;
    char* output = buffer.data();
    size_t output_left = buffer.size();
    if (iconv(converter, &input, &input_left, &output, &output_left) == SIZE_MAX &&
        errno != E2BIG) {
      return std::nullopt;
    }
    text.append(buffer.data(), output);
  }
  return text;
}

// Without a mark, wide text gives itself away by the zeros in its first, ASCII character.
const char* WideEncodingOf(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) return "UTF-16BE";
  if (bytes.size() < 4 || bytes[1] != '\0') return nullptr;
  return bytes[2] == '\0' ? "UTF-32LE" : "UTF-16LE";
}

std::optional<std::string> Transcode(std::string_view bytes) {
  if (const char* encoding = WideEncodingOf(bytes)) return Converted(bytes, encoding, "UTF-8");
  if (IsUtf8(bytes)) return std::string(bytes);
  return Converted(bytes, "WINDOWS-1252", "UTF-8");
}

}  // namespace

absl::StatusOr<std::string> DecodeText(std::string_view bytes) {
  std::optional<std::string> text = Transcode(bytes);
  if (!text || text->find('\0') != std::string::npos) {
    return InvalidArgument("the file is not text, or is cut short; save it as UTF-8 text");
  }
  if (text->find_first_of("\r\xEF\x1A") != std::string::npos) {
    absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}, {"\uFEFF", ""}, {"\x1A", ""}}, &*text);
  }
  if (Trim(*text).empty()) return InvalidArgument("the file is empty");
  return *std::move(text);
}

bool IsUtf8(std::string_view bytes) {
  // From UTF-8 to itself, glibc would pass numbers beyond the end of Unicode.
  return std::ranges::all_of(bytes, absl::ascii_isascii) || Converted(bytes, "UTF-8", "UTF-16LE");
}

int LineAt(std::string_view text, size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string_view Trim(std::string_view text) {
  for (size_t before = SIZE_MAX; text.size() != before;) {
    before = text.size();
    for (const std::string_view blank : {" "sv, "\t"sv, "\n"sv, "\u00A0"sv, "\u200B"sv}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string Lower(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

}  // namespace skulk
