// Observers and scenarios between core's types and the API's. Errors begin with the field at fault.
#pragma once

#include <absl/status/statusor.h>

#include "core/sight/timeline.h"
#include "server/convert/shapes.h"
#include "skulk/v1/scenario.pb.h"

namespace skulk {

Cone FromProto(const v1::Cone& given);
absl::StatusOr<Stance> FromProto(v1::Stance stance);
absl::StatusOr<Observer> FromProto(const v1::Observer& observer);
absl::StatusOr<Scenario> FromProto(const v1::Scenario& scenario);

void ToProto(const Observer& observer, v1::Observer* out);

}  // namespace skulk
