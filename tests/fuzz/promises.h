// What every parser is held to.
#pragma once

#include <cstdlib>
#include <iostream>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk {

inline void Require(bool holds, std::string_view promise, std::string_view detail = {}) {
  if (holds) return;
  std::cerr << "broken: " << promise << ": " << detail << '\n';
  std::abort();
}

// Whether it is no error. An error must be fit to show.
inline bool IsFine(const absl::Status& status) {
  const std::string message = MessageOf(status);
  Require(!absl::IsInternal(status), "no library throws", message);
  Require(IsUtf8(message), "an error is UTF-8", message);
  return status.ok();
}

}  // namespace skulk
