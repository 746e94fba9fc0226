#pragma once

#include "server/jobs/analysis_job.h"

namespace skulk {

// What a report is about: an analysis that has succeeded, with all but its maps and crowds at hand.
struct Subject {
  static absl::StatusOr<Subject> Open(Store& store, LevelLibrary& levels, const std::string& id,
                                      const Context& context);

  StoredAnalysis stored;
  LevelRecord level;
  v1::AnalysisSpec spec;
  v1::AnalysisResult result;  // With its lists of steps.
  v1::Findings findings;
  PreparedAnalysis prepared;
};

}  // namespace skulk
