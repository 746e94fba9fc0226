// A match's memory as the bytes that a game hands back. Nothing is lost on the way, so a match that
// is resumed from one goes on just as an unbroken one does.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "core/match/memory.h"

namespace skulk {

struct MatchName {
  std::string_view level_id;
  std::string_view match_id;
};

std::string WriteToken(const MatchMemory& memory, MatchName match);
// The error says what is wrong with the token.
absl::StatusOr<MatchMemory> ReadToken(std::string_view token, MatchName match);

}  // namespace skulk
