// Reads a level in any format that Skulk knows. docs/importing.md explains the choices.
#pragma once

#include "core/base/context.h"
#include "core/import/bundle.h"
#include "core/import/catalogue.h"
#include "core/level/definition.h"

namespace skulk {

// All that was learnt, even if it came to no level.
struct Import {
  // The guesses in brief, and the remarks.
  std::vector<std::string> Assumptions() const;

  std::string format;
  std::string name;  // Empty unless the file gives one.
  std::vector<Part> parts;
  std::vector<std::pair<std::string, std::string>> picks;  // With their descriptions.
  std::vector<std::string> remarks;
  // FAILED_PRECONDITION, beginning with an option, if the user has a choice to make.
  absl::StatusOr<LevelDefinition> definition;
};

Import ImportLevel(Bundle& bundle, const ImportOptions& options, const Context& context = {});

}  // namespace skulk
