// Skulk's own level file; docs/formats.md describes it. Errors begin with the line or the key.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "core/level/definition.h"

namespace skulk {

struct LevelFile {
  std::string name;  // Empty if the file gives none.
  LevelDefinition definition;
};

bool LooksLikeJson(std::string_view text);

absl::StatusOr<LevelFile> ReadLevelJson(std::string_view text);

// Reading the result gives the same level, with the same id.
std::string WriteLevelJson(const LevelFile& file);

}  // namespace skulk
