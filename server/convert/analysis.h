// Analyses between core's types and the API's.
#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "core/analysis/analysis.h"
#include "server/convert/scenario.h"
#include "skulk/v1/analysis.pb.h"

namespace skulk {

// An error's message begins with the field at fault.
absl::StatusOr<AnalysisSpec> FromProto(const v1::AnalysisSpec& spec);
// It must be a known one.
inline Strategy FromProto(v1::Strategy strategy) { return static_cast<Strategy>(strategy - 1); }
CenteringWeights FromProto(const v1::CenteringWeights& given);
Grid FromProto(const v1::Grid& grid);

inline v1::Strategy ToProto(Strategy strategy) {
  return static_cast<v1::Strategy>(static_cast<int>(strategy) + 1);
}
inline v1::CrowdRule ToProto(CrowdRule rule) {
  return static_cast<v1::CrowdRule>(static_cast<int>(rule) + 1);
}

// Everything but the ids and the lists of steps.
v1::Outcome SummaryOf(const Outcome& outcome);
v1::AnalysisResult SummaryOf(const AnalysisPlan& plan, const AnalysisResult& result);

// Those whose paths can be read.
std::vector<v1::CrowdRule> CrowdsIn(const v1::AnalysisResult& summary);

// As people type it: "stand_still".
std::string NameOf(v1::Strategy strategy);
std::string NameOf(v1::CrowdRule rule);
std::string NameOf(v1::MapKind map);

// Joins the pieces that ReadResult gives, in order.
void AppendPiece(const v1::AnalysisResult& piece, v1::AnalysisResult& whole);

}  // namespace skulk
