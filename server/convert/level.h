// Levels between core's types and the API's.
#pragma once

#include <absl/status/statusor.h>

#include "core/level/level.h"
#include "server/convert/shapes.h"
#include "skulk/v1/level.pb.h"

namespace skulk {

// An error's message begins with the field at fault.
absl::StatusOr<BarrierKind> FromProto(v1::BarrierKind kind);
absl::StatusOr<LevelDefinition> FromProto(const v1::LevelDefinition& definition);
void ToProto(const LevelDefinition& definition, v1::LevelDefinition* out);

v1::LevelSummary SummaryOf(const Level& level);
v1::LevelDetails DetailsOf(const Level& level);

}  // namespace skulk
