// Which of a file's axes is up. docs/import-meshes.md gives the rules.
#pragma once

#include "core/import/mesh/model.h"

namespace skulk::meshes {

// The user's choice, or else the format's, or else a guess that the job remarks on.
ImportOptions::Up UpOf(const Model& model, ImportJob& job);

}  // namespace skulk::meshes
