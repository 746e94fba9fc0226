#pragma once

#include <string_view>

namespace skulk {

// A level in any format. The files that it refers to follow it, each after a line of "=== FILE".
bool ExerciseImport(std::string_view bytes);

}  // namespace skulk
