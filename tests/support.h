// Helpers that several test files share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ostream>

#include "core/base/status.h"
#include "core/formats/level_file.h"
#include "core/level/level.h"

namespace skulk {

inline void PrintTo(const Point& point, std::ostream* out) { *out << ToString(point); }

inline absl::Status StatusIn(const absl::Status& status) { return status; }
template <typename Value>
absl::Status StatusIn(const absl::StatusOr<Value>& result) {
  return result.status();
}

MATCHER_P2(FailsWith, code, text, "") {
  *result_listener << StatusIn(arg);
  return StatusIn(arg).code() == code && MessageOf(StatusIn(arg)).find(text) != std::string::npos;
}

inline auto IsInvalid(const std::string& text) {
  return FailsWith(absl::StatusCode::kInvalidArgument, text);
}

inline auto IsTooLarge(const std::string& text) {
  return FailsWith(absl::StatusCode::kResourceExhausted, text);
}

// From the text of a level file.
inline LevelDefinition Defined(std::string_view text) {
  return ReadLevelFile(text).value().definition;
}
inline std::unique_ptr<const Level> Compiled(std::string_view text) {
  return Level::Compile(Defined(text)).value();
}

}  // namespace skulk
