// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <optional>
#include <string_view>

#include "skulk/v1/replay.pb.h"

namespace skulk::client {

// As Match::Position says.
std::optional<v1::Point> PositionAt(const v1::RecordedTick& tick, std::string_view id, double time);

}  // namespace skulk::client
