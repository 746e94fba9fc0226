// The grid maps of Sturtevant's Moving AI benchmarks. Errors begin with the line at fault.
#pragma once

#include <absl/status/statusor.h>

#include <string_view>

#include "core/level/definition.h"

namespace skulk {

bool LooksLikeMovingAi(std::string_view text);

absl::StatusOr<LevelDefinition> ReadMovingAi(std::string_view text);

}  // namespace skulk
