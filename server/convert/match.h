// Ticks between core's types and the API's. Errors begin with the field at fault.
#pragma once

#include <absl/status/statusor.h>

#include "core/match/play.h"
#include "skulk/v1/match.pb.h"

namespace skulk {

// An NPC that cannot be read is no error, but has a fault of its own.
absl::StatusOr<Tick> FromProto(const v1::TickRequest& request);
absl::StatusOr<Tick> FromProto(const v1::WarmLevelRequest& request);
absl::StatusOr<std::pair<Tick, SpotQuery>> FromProto(const v1::FindCoverRequest& request);

// Adds all but the token.
void ToProto(const TickResult& result, const v1::TickRequest& request, v1::TickResponse* out);
void ToProto(const CoverResult& result, double speed, v1::FindCoverResponse* out);

}  // namespace skulk
