#pragma once

#include <mutex>
#include <set>

#include "clients/cli/progress.h"

namespace skulk::cli {

// The jobs that a command starts and waits for. Ctrl-C cancels them, as does leaving any unawaited.
class JobBatch {
 public:
  explicit JobBatch(Client& client);
  JobBatch(const JobBatch&) = delete;
  JobBatch& operator=(const JobBatch&) = delete;
  ~JobBatch() { CancelAll(); }

  // Returns the job's id.
  absl::StatusOr<std::string> Start(const v1::CreateAnalysisRequest& request);
  // An error unless it succeeds.
  absl::Status Await(const std::string& id);

 private:
  void CancelAll();

  Client& client_;
  std::mutex mutex_;
  std::set<std::string> unfinished_;
  InterruptHandler interrupts_;  // Last, so that its thread ends first.
};

}  // namespace skulk::cli
