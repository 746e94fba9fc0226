// An analysis's questions and their answers, between core's types and the API's.
#pragma once

#include "core/questions/findings.h"
#include "skulk/v1/findings.pb.h"

namespace skulk {

// An error's message begins with the spec's field at fault.
absl::StatusOr<Questions> QuestionsOf(const v1::AnalysisSpec& spec);

v1::Findings ToProto(const Findings& findings, const AnalysisPlan& plan, const Inquiry& inquiry);

}  // namespace skulk
