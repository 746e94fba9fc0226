// Printing a finished analysis, and writing the files asked for.
#pragma once

#include <absl/status/statusor.h>

#include <optional>

#include "clients/cli/client.h"
#include "clients/cli/options.h"

namespace skulk::cli {

class ResultReport {
 public:
  // Checks all that can be known before the analysis has run.
  static absl::StatusOr<ResultReport> Prepare(const Options& options);

  // Adds the question that gives the map to be drawn, or says which flag is missing.
  absl::Status AskForMap(v1::AnalysisSpec& spec) const;

  absl::Status Deliver(Client& client, const std::string& job_id) const;

 private:
  explicit ResultReport(const Options& options) : options_(options.result), json_(options.json) {}

  absl::StatusOr<v1::ReadPathResponse> ReadPath(Client& client, const std::string& job_id) const;
  absl::Status WriteImage(Client& client, const std::string& job_id,
                          const v1::ReadPathResponse& path) const;
  absl::Status WriteReport(Client& client, const std::string& job_id) const;
  absl::Status WritePlot(Client& client, const std::string& job_id) const;
  absl::Status WriteSurvival(Client& client, const std::string& job_id) const;

  ResultOptions options_;
  bool json_;
  v1::Strategy strategy_ = v1::STRATEGY_UNSPECIFIED;
  v1::MapKind map_ = v1::MAP_KIND_UNSPECIFIED;
  std::optional<v1::Point> path_start_;
};

// A line for each strategy.
void PrintOutcomes(const v1::AnalysisResult& result);

}  // namespace skulk::cli
