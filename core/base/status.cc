#include "core/base/status.h"

#include <boost/locale/utf.hpp>

#include "core/base/limits.h"

namespace skulk {

absl::Status Within(std::string_view prefix, const absl::Status& status) {
  if (status.ok() || absl::IsCancelled(status)) return status;
  return Error(status.code(), "{}{}", prefix, MessageOf(status));
}

// A byte that is not UTF-8 is escaped too, for no message of the API could carry it.
std::string Printable(std::string_view text) {
  std::string printable;
  for (const char* next = text.begin(); next != text.end();) {
    const char* const first = next;
    const char32_t character = boost::locale::utf::utf_traits<char>::decode(next, text.end());
    if (!boost::locale::utf::is_valid_codepoint(character)) {
      printable += fmt::format("\\x{:02x}", static_cast<unsigned char>(*first));
      next = first + 1;
    } else if (character < 0x20 || (character >= 0x7F && character < 0xA0)) {
      printable += fmt::format("\\x{:02x}", static_cast<int>(character));
    } else {
      printable.append(first, next);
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
