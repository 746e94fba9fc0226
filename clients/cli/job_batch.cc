#include "clients/cli/job_batch.h"

#include "core/base/status.h"

namespace skulk::cli {

JobBatch::JobBatch(Client& client) : client_(client) {
  interrupts_.OnInterrupt([this] { CancelAll(); });
}

absl::StatusOr<std::string> JobBatch::Start(const v1::CreateAnalysisRequest& request) {
  // Held from before the job exists, so that no Ctrl-C can leave it running.
  const std::scoped_lock lock(mutex_);
  if (InterruptHandler::Signal() != 0) return absl::CancelledError("interrupted");
  SKULK_ASSIGN_OR_RETURN(const v1::Analysis job, client_.CreateAnalysis(request));
  unfinished_.insert(job.id());
  return job.id();
}

absl::Status JobBatch::Await(const std::string& id) {
  const absl::StatusOr<v1::Analysis> job = AwaitAnalysis(client_, id);
  const std::scoped_lock lock(mutex_);
  unfinished_.erase(id);
  return job.ok() ? StatusOf(*job) : job.status();
}

void JobBatch::CancelAll() {
  const std::scoped_lock lock(mutex_);
  for (const std::string& id : std::exchange(unfinished_, {})) {
    client_.CancelAnalysis(id).IgnoreError();
  }
}

}  // namespace skulk::cli
