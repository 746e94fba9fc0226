// What to do about a scenario that did not pass.
#pragma once

#include "clients/cli/pipeline/project.h"
#include "clients/cli/pipeline/verdict.h"

namespace skulk::cli {

// The trial must have been judged. The commands are for a POSIX shell, in the same folder.
std::vector<NextStep> NextStepsFor(const Trial& trial, const Project& project,
                                   const Options& options);

}  // namespace skulk::cli
