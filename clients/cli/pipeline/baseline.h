// The values that a project last accepted; docs/pipeline.md describes the file.
#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "clients/cli/pipeline/grids.h"

namespace skulk::cli {

struct Accepted {
  std::string engine_version;
  std::string level_id;
  std::string scenario_id;                       // A hash of its guards, hider, grid and starts.
  std::map<std::string, ByGrid<double>> values;  // By the quantity's label.
};

// By level, then scenario.
using Baseline = std::map<std::string, std::map<std::string, Accepted>>;

// Empty if there is no such file.
absl::StatusOr<Baseline> ReadBaseline(const std::string& path);

// An infinite one is text.
nlohmann::ordered_json JsonOfValue(double value);

// In order, and one value to a line, so that a change is a small diff.
std::string WriteBaseline(const Baseline& baseline);

}  // namespace skulk::cli
