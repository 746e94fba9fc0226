// The paths of an analysis's crowds in the store. Each part is a ReadCrowdResponse.
#pragma once

#include <absl/functional/function_ref.h>

#include "core/analysis/crowd_study.h"
#include "server/jobs/analysis_job.h"

namespace skulk {

void PackCrowds(const CrowdStudy& study, JobOutput& output);

absl::Status ReadCrowd(const StoredAnalysis& analysis, v1::CrowdRule rule,
                       absl::FunctionRef<absl::Status(const v1::ReadCrowdResponse&)> visit);

}  // namespace skulk
