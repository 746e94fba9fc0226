// The answers to an analysis's questions.
#pragma once

#include "core/questions/inquiry.h"

namespace skulk {

struct Findings {
  std::optional<HidingSpots> spots;
  std::optional<NeverSeen> never_seen;
  std::optional<Ambushes> ambushes;
  std::vector<HiddenPath> paths;
  std::optional<LeastSpeeds> least_speeds;
  std::vector<ComparedCase> cases;
  std::optional<UncertainOutcomes> uncertainty;
  std::optional<Recheck> recheck;
};

absl::StatusOr<Findings> Answer(const SightMap& map, const AnalysisPlan& plan,
                                const Inquiry& inquiry, const TableSource& tables,
                                const Context& context = {});

}  // namespace skulk
