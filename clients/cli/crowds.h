// The flags and the output of an analysis that are about crowds.
#pragma once

#include "clients/cli/client.h"
#include "clients/cli/options.h"

namespace skulk::cli {

absl::Status AddCrowds(const Options& options, v1::AnalysisSpec& spec);
// Nothing if it has none.
void PrintCrowds(const v1::AnalysisResult& result);
absl::Status WriteCrowdPaths(Client& client, const v1::AnalysisResult& result,
                             const std::string& path);

}  // namespace skulk::cli
