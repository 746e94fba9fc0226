// A project file; docs/pipeline.md describes it. Errors begin with the path, then the key.
#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <string>
#include <vector>

#include "clients/cli/level_source.h"
#include "clients/cli/pipeline/budget.h"

namespace skulk::cli {

struct PinnedScenario {
  std::string name;
  std::vector<std::string> levels;
  v1::AnalysisSpec spec;  // With the questions that its budgets need.
  std::vector<Budget> budgets;

  // With the switch "*" spelt out as each that the scenario does not name.
  v1::AnalysisSpec SpecOn(const v1::LevelDetails& level) const;
  // An error about the spec, with its field as the file names it.
  absl::Status InFilesTerms(const absl::Status& status) const;
};

struct Project {
  std::map<std::string, LevelSource> levels;  // By name.
  std::vector<PinnedScenario> scenarios;      // In order of name.
  std::string baseline_path;

  // Under which it lists a level that is given by its name or by its file.
  std::vector<std::string> NamesOf(const std::string& level) const;
  // The one that the command names, or else the only one that runs on its levels.
  absl::StatusOr<const PinnedScenario*> ScenarioFor(const Options& options) const;
};

absl::StatusOr<Project> ReadProject(const std::string& path);

// Reads a file of JSON that people edit, and calls `read` with its root if its version is known.
absl::Status ReadJsonFile(const std::string& path,
                          absl::FunctionRef<void(const JsonCursor& root)> read);

}  // namespace skulk::cli
