// Waiting on long work: a progress bar, and Ctrl-C.
#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <functional>
#include <string>
#include <thread>

#include "clients/cli/client.h"

namespace skulk::cli {

// Appears on a terminal's standard error once the work has taken a moment, and leaves no trace.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { Clear(); }

  void Show(const std::string& label, double share);
  void Clear();

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::milliseconds(300);
  bool is_shown_ = false;
};

// While it lives, the first SIGINT or SIGTERM is noted instead of ending the process.
class InterruptHandler {
 public:
  InterruptHandler();
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;
  ~InterruptHandler();

  // Has `action` called on another thread once the signal has come, even if it has already.
  void OnInterrupt(std::function<void()> action);

  // The one that came, or zero.
  static int Signal();

 private:
  std::jthread watcher_;
};

// These return the job once it has ended. They outlast a restart of the server.
absl::StatusOr<v1::Analysis> AwaitAnalysis(Client& client, const std::string& job_id);
absl::StatusOr<v1::Training> AwaitTraining(Client& client, const std::string& job_id);

// Why a job that has ended has no result.
absl::Status StatusOf(const v1::Analysis& job);
absl::Status StatusOf(const v1::Training& job);

std::string StateName(v1::JobState state);

}  // namespace skulk::cli
