#pragma once

#include <string_view>

namespace skulk {

// The bytes are a MatchToken. It is given its match's ids and a checksum, as any client could give
// them, and then the match is played on from it.
bool ExerciseMatchToken(std::string_view bytes);

}  // namespace skulk
