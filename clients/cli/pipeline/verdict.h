// Holding what was measured against a budget.
#pragma once

#include "clients/cli/pipeline/baseline.h"
#include "clients/cli/pipeline/budget.h"

namespace skulk::cli {

// A later one outweighs an earlier.
enum class Verdict { kPass, kUndecided, kFail, kError };

std::string_view WordFor(Verdict verdict);

struct Judgement {
  Budget budget;
  ByGrid<Reading> readings;
  ByGrid<double> baseline;
  Verdict verdict = Verdict::kUndecided;
  std::string reason;           // Empty for a pass.
  bool is_past_limit = false;   // It fails whatever the baseline.
  bool wants_baseline = false;  // It is undecided for the lack of one from this engine.

  Reading Given() const { return readings[0].value_or(Reading()); }
};

struct NextStep {
  std::string purpose;
  std::string command;
};

// One scenario on one level.
struct Trial {
  std::string level;
  std::string scenario;
  std::string level_id;
  std::string scenario_id;
  absl::Status error;
  std::vector<Judgement> judgements;
  std::vector<std::string> warnings;  // Of the analysis.
  std::vector<std::string> level_warnings;
  std::vector<std::string> import_remarks;
  bool level_changed = false;  // These two are since the baseline.
  bool scenario_changed = false;
  std::vector<NextStep> next_steps;
  double seconds = 0;  // That the command spent on it, or waited for it.
  std::string report;  // The path of its page, if one was written.

  std::string Title() const { return level + ": " + scenario; }
  Verdict verdict() const;
};

// Sets all that follows from its budget and readings. `accepted` is null if there is no baseline.
void Judge(Judgement& judgement, const Accepted* accepted, const Accepted& present);

}  // namespace skulk::cli
