#pragma once

#include "skulk/v1/findings.pb.h"

namespace skulk::cli {

// A short table for each question that was asked.
void PrintFindings(const v1::Findings& findings, const v1::AnalysisResult& result);

// How a path ends, as in "arrives at 12.4 s, with 3.0 s to spare".
std::string Describe(const v1::HiddenPath& path);

}  // namespace skulk::cli
