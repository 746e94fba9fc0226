// What skulk check found, and the words in which every summary tells it.
#pragma once

#include "clients/cli/pipeline/verdict.h"

namespace skulk::cli {

struct CheckResult {
  std::string project;
  std::string engine_version;
  std::vector<Trial> trials;
  absl::Status error;  // That belongs to no trial.
  int jobs = 0;
  int cache_hits = 0;
  double seconds = 0;

  Verdict verdict() const;
  // Of budgets, or for kError of errors.
  int Count(Verdict verdict) const;
};

// "is 12%, and must be at most 10%".
std::string FindingOf(const Judgement& judgement);
// Since the baseline. Empty if nothing has changed.
std::string ChangeIn(const Trial& trial);
std::vector<std::string> AllWarningsOf(const Trial& trial);

}  // namespace skulk::cli
