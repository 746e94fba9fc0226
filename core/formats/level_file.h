#pragma once

#include <absl/status/statusor.h>

#include <string_view>

#include "core/formats/level_json.h"

namespace skulk {

// Reads a level in any format that Skulk knows, telling which from the content.
absl::StatusOr<LevelFile> ReadLevelFile(std::string_view bytes);

}  // namespace skulk
