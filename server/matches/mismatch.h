#pragma once

#include <optional>

#include "skulk/v1/replay.pb.h"

namespace skulk {

// With only its field and the two values.
using Mismatch = std::optional<v1::ReplayDifference>;

// Between two messages of one type, in the order of the fields. Numbers need only be close.
Mismatch FirstMismatch(const google::protobuf::Message& recorded,
                       const google::protobuf::Message& replayed);

}  // namespace skulk
