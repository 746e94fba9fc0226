// Telling what a file's names and values say.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "core/formats/text.h"

namespace skulk {

inline bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// In any letter case. The pieces are in small letters.
inline bool ContainsAny(std::string_view name, std::initializer_list<std::string_view> pieces) {
  const std::string lower = Lower(name);
  return std::ranges::any_of(
      pieces, [&](std::string_view piece) { return lower.find(piece) != std::string::npos; });
}

}  // namespace skulk
