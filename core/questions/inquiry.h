// What an analysis can be asked beyond survival, checked and sized.
#pragma once

#include "core/questions/ambushes.h"
#include "core/questions/hidden_paths.h"
#include "core/questions/hiding_spots.h"
#include "core/questions/least_speed.h"
#include "core/questions/never_seen.h"
#include "core/questions/recheck.h"
#include "core/questions/uncertainty.h"

namespace skulk {

struct Questions {
  std::optional<SpotQuestion> spots;
  bool never_seen = false;
  std::optional<AmbushQuestion> ambushes;
  std::vector<PathQuestion> paths;
  std::optional<double> max_speed;  // Asks for the least speeds, up to this.
  std::optional<Comparison> comparison;
  std::optional<Uncertainty> uncertainty;
  std::optional<RecheckQuestion> recheck;
};

// It must not outlive the level.
struct Inquiry {
  std::optional<SpotQuestion> spots;
  bool never_seen = false;
  std::optional<AmbushQuestion> ambushes;
  std::vector<PlannedPath> paths;
  std::optional<AnalysisPlan> fastest;  // For the least speeds.
  std::vector<CaseGroup> cases;
  std::vector<AnalysisPlan> runs;
  std::optional<RecheckQuestion> recheck;
  int64_t bytes = 0;  // An upper estimate, with the analysis's own.

  // For progress, with one sweep as one stage.
  int64_t StageCount() const;
};

// `plan` is that of the analysis of `scenario`. An error's message begins with the spec's field at
// fault.
absl::StatusOr<Inquiry> PlanInquiry(const Questions& questions, const Scenario& scenario,
                                    const AnalysisPlan& plan, const Budgets& budgets,
                                    const Context& context = {});

}  // namespace skulk
