#include "server/json/openapi/comments.h"

#include <absl/strings/ascii.h>

namespace skulk::openapi {

std::string Prose(const std::string& comment) {
  std::string prose;
  bool in_code = false;
  for (const char character : comment) {
    if (character == '`') in_code = !in_code;
    if (in_code && prose.ends_with('_') && absl::ascii_islower(character)) {
      prose.back() = absl::ascii_toupper(character);
    } else {
      prose += character == '\n' ? ' ' : character;
    }
  }
  absl::RemoveExtraAsciiWhitespace(&prose);
  return prose;
}

std::string Paragraphs(std::initializer_list<std::string> paragraphs) {
  std::string text;
  for (const std::string& paragraph : paragraphs) {
    if (!text.empty() && !paragraph.empty()) text += "\n\n";
    text += paragraph;
  }
  return text;
}

}  // namespace skulk::openapi
