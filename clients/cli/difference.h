// Printing what changed from one finished analysis to another.
#pragma once

#include <absl/status/status.h>

#include <string>

#include "clients/cli/client.h"
#include "clients/cli/options.h"

namespace skulk::cli {

// Saves the picture too, if the options ask for one.
absl::Status ShowDifference(Client& client, const Options& options, const std::string& old_job,
                            const std::string& new_job);

}  // namespace skulk::cli
