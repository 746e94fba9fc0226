// What skulk check found, for people and for programs.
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

void PrintCheck(const CheckResult& result);
std::string JsonOf(const CheckResult& result);
// A suite for each trial and a case for each budget. One that is undecided is skipped.
std::string JUnitOf(const CheckResult& result);

}  // namespace skulk::cli
