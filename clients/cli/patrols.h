// From the flags about observers to a scenario. Errors begin with the flag or the file.
#pragma once

#include "clients/cli/arguments.h"

namespace skulk::cli {

inline constexpr double kStepSeconds = 0.2;

// Gives the patrol the file's points, and its headings if it has any.
absl::Status ReadRoute(const std::string& path, v1::Patrol& patrol);
absl::StatusOr<v1::Loop> ParseLoop(std::string_view name);

// Without a step, each point of a route is one. The routes come before the guards.
absl::StatusOr<v1::Scenario> ScenarioOf(const ObserverOptions& options, std::optional<double> step,
                                        const v1::LevelDetails& level);

}  // namespace skulk::cli
