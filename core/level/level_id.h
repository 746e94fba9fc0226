#pragma once

#include <string>

#include "core/level/definition.h"

namespace skulk {

// The SHA-256 of the definition in the encoding that docs/formats.md gives. A field at its default
// is left out of it, so adding a field changes no existing id.
std::string LevelId(const LevelDefinition& definition);

}  // namespace skulk
