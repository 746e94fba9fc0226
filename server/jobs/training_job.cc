#include "server/jobs/training_job.h"

#include "server/convert/training.h"
#include "server/models/stored_model.h"
#include "server/store/packing.h"

namespace skulk {

int64_t TrainingBytes(const TrainingPlan& plan, int64_t request_bytes) {
  constexpr int64_t kBytesPerParsedExample = 256;
  // The request is held packed, unpacked and parsed.
  return plan.Bytes() + 3 * request_bytes +
         kBytesPerParsedExample * (std::ssize(plan.learnt) + std::ssize(plan.held_out));
}

absl::StatusOr<JobOutput> RunTrainingJob(const JobRecord& job, const std::string& packed_request,
                                         Metrics& metrics, const Context& context) {
  SKULK_ASSIGN_OR_RETURN(const auto request,
                         ParseStored<v1::CreateTrainingRequest>(Unpack(packed_request)));
  SKULK_ASSIGN_OR_RETURN(const TrainingPlan plan, PlanOf(request));
  SKULK_ASSIGN_OR_RETURN(const TrainedNetwork trained, Train(plan, context));
  metrics.RecordTrainedExamples(std::ssize(plan.learnt));

  const TrainingRecord record = {SummaryOf(plan, trained), HistoryOf(trained)};
  NewModel model = ToStore(trained.network, request.name(), job.labels, &record);
  v1::Training result;
  result.set_model_id(model.record.id);
  *result.mutable_summary() = record.summary;
  return JobOutput{.summary = result.SerializeAsString(), .model = std::move(model)};
}

}  // namespace skulk
