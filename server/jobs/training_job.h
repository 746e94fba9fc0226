// A training as a job. Its spec is its request, and its summary a Training with only the result.
#pragma once

#include "core/perception/training.h"
#include "server/store/store.h"
#include "server/telemetry/metrics.h"

namespace skulk {

inline constexpr const char* kTrainingKind = "training";

// An upper estimate, given the size of the serialised request.
int64_t TrainingBytes(const TrainingPlan& plan, int64_t request_bytes);

absl::StatusOr<JobOutput> RunTrainingJob(const JobRecord& job, const std::string& packed_request,
                                         Metrics& metrics, const Context& context);

}  // namespace skulk
