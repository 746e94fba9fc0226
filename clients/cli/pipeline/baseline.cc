#include "clients/cli/pipeline/baseline.h"

#include <nlohmann/json.hpp>

#include "clients/cli/files.h"
#include "clients/cli/pipeline/project.h"
#include "core/base/status.h"
#include "core/geometry/shapes.h"

namespace skulk::cli {
namespace {

// JSON has no such numbers, which a goal that is never reached gives.
constexpr const char* kPlusInfinity = "Infinity";
constexpr const char* kMinusInfinity = "-Infinity";

std::optional<double> ValueOf(const JsonCursor& given) {
  if (!given) return std::nullopt;
  if (given.json() == kPlusInfinity) return kInfinity;
  return given.json() == kMinusInfinity ? -kInfinity : given.Number();
}

Accepted AcceptedOf(const JsonCursor& given) {
  given.AllowKeys({"engine_version", "level_id", "scenario_id", "values"});
  Accepted accepted = {given["engine_version"].Text(), given["level_id"].Text(),
                       given["scenario_id"].Text()};
  std::vector<std::string_view> keys(GridRuns().size());
  std::ranges::transform(GridRuns(), keys.begin(), &GridRun::key);
  for (const auto& [label, values] : given["values"].Entries()) {
    values.AllowKeys(keys);
    std::ranges::transform(
        GridRuns(), accepted.values[label].begin(),
        [&values = values](const GridRun& run) { return ValueOf(values[std::string(run.key)]); });
  }
  return accepted;
}

}  // namespace

nlohmann::ordered_json JsonOfValue(double value) {
  if (std::isfinite(value)) return value;
  return value > 0 ? kPlusInfinity : kMinusInfinity;
}

absl::StatusOr<Baseline> ReadBaseline(const std::string& path) {
  Baseline baseline;
  if (!FileExists(path)) return baseline;
  SKULK_RETURN_IF_ERROR(ReadJsonFile(path, [&](const JsonCursor& root) {
    root.AllowKeys({"version", "accepted"});
    for (const auto& [level, scenarios] : root["accepted"].Entries()) {
      for (const auto& [scenario, given] : scenarios.Entries()) {
        baseline[level][scenario] = AcceptedOf(given);
      }
    }
  }));
  return baseline;
}

std::string WriteBaseline(const Baseline& baseline) {
  nlohmann::ordered_json root = {{"version", 1}, {"accepted", nlohmann::ordered_json::object()}};
  for (const auto& [level, scenarios] : baseline) {
    for (const auto& [scenario, accepted] : scenarios) {
      nlohmann::ordered_json& entry = root["accepted"][level][scenario];
      entry = {{"engine_version", accepted.engine_version},
               {"level_id", accepted.level_id},
               {"scenario_id", accepted.scenario_id}};
      for (const auto& [label, values] : accepted.values) {
        for (size_t i = 0; i < values.size(); ++i) {
          if (const std::optional<double> value = values[i]) {
            entry["values"][label][std::string(GridRuns()[i].key)] = JsonOfValue(*value);
          }
        }
      }
    }
  }
  return root.dump(2) + "\n";
}

}  // namespace skulk::cli
