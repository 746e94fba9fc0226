#include "core/base/status.h"

#include "core/base/limits.h"

namespace skulk {

absl::Status Within(std::string_view prefix, const absl::Status& status) {
  if (status.ok() || absl::IsCancelled(status)) return status;
  return Error(status.code(), "{}{}", prefix, MessageOf(status));
}

std::string Printable(std::string_view text) {
  std::string printable;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool starts_c1_control =
        byte == 0xC2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xA0;
    if (starts_c1_control) {
      printable += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[++i]));
    } else if (byte < 0x20 || byte == 0x7F) {
      printable += fmt::format("\\x{:02x}", byte);
    } else {
      printable += text[i];
    }
  }
  return printable;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 80;
  if (text.size() <= kLongest) return fmt::format("\"{}\"", Printable(text));
  size_t end = kLongest;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not within a UTF-8 character.
  return fmt::format("\"{}...\"", Printable(text.substr(0, end)));
}

absl::Status CheckLength(std::string_view field, std::string_view text) {
  if (std::ssize(text) <= kMaxNameBytes) return absl::OkStatus();
  return InvalidArgument("{}: {} is {} bytes long; the limit is {}", field, Quoted(text),
                         text.size(), kMaxNameBytes);
}

}  // namespace skulk
