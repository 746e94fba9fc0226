// What skulk check found, for people and for programs.
#pragma once
#include "clients/cli/pipeline/check_result.h"

namespace skulk::cli {

void PrintCheck(const CheckResult& result);
std::string JsonOf(const CheckResult& result);
// A suite for each trial and a case for each budget. One that is undecided is skipped.
std::string JUnitOf(const CheckResult& result);

// A page that is to be saved at `path`, from where it links to the trials' own.
std::string HtmlOf(const CheckResult& result, const std::string& path);
// Shows the trial's verdicts at the top of its own page.
void AddVerdicts(const Trial& trial, std::string& report);

}  // namespace skulk::cli
