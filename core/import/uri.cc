#include "core/import/uri.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk {

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() && absl::ascii_isxdigit(text[i + 1]) &&
        absl::ascii_isxdigit(text[i + 2])) {
      decoded += absl::HexStringToBytes({&text[i + 1], 2});
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

bool IsDataUri(std::string_view uri) { return Lower(uri.substr(0, 5)) == "data:"; }

absl::StatusOr<std::string> DataIn(std::string_view uri) {
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos) return InvalidArgument("its data: URI has no comma");
  std::string text = PercentDecoded(uri.substr(comma + 1));
  if (!Lower(uri.substr(0, comma)).ends_with(";base64")) return text;
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes)) return InvalidArgument("its base64 is damaged");
  return bytes;
}

}  // namespace skulk
