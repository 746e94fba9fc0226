#include "clients/cli/progress.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <optional>

#include "clients/cli/output.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<int> received_signal = 0;

void HandleSignalsWith(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

template <typename Job>
absl::StatusOr<Job> Await(Client& client,
                          absl::Status (Client::*watch)(const std::string&, Visitor<Job>),
                          const std::string& job_id) {
  constexpr auto kPatience = 60s;
  ProgressBar bar;
  Job job;
  std::optional<std::chrono::steady_clock::time_point> lost_at;
  for (;;) {
    absl::Status status = (client.*watch)(job_id, [&](const Job& latest) {
      job = latest;
      lost_at.reset();
      bar.Show(StateName(job.state()), job.progress());
      return absl::OkStatus();
    });
    if (status.ok()) return job;
    // gRPC cancels a call that reaches a server just as it stops.
    const bool is_lost = absl::IsUnavailable(status) ||
                         (absl::IsCancelled(status) && InterruptHandler::Signal() == 0);
    if (!is_lost || job.id().empty()) return status;
    const auto now = std::chrono::steady_clock::now();
    if (!lost_at) {
      lost_at = now;
      bar.Clear();
      Remark("lost the server; waiting for it to come back");
    }
    if (now - *lost_at > kPatience || InterruptHandler::Signal() != 0) {
      return Within(fmt::format("job {} goes on once the server is back: ", job_id), status);
    }
    std::this_thread::sleep_for(200ms);
  }
}

template <typename Job>
absl::Status OutcomeOf(const Job& job) {
  if (job.state() == v1::JOB_STATE_SUCCEEDED) return absl::OkStatus();
  if (job.state() == v1::JOB_STATE_CANCELLED) {
    return Error(absl::StatusCode::kCancelled, "job {} was cancelled", job.id());
  }
  return Error(absl::StatusCode::kAborted, "job {} failed: {}", job.id(), job.failure().message());
}

}  // namespace

void ProgressBar::Show(const std::string& label, double share) {
  const Clock::time_point now = Clock::now();
  if (now < next_draw_ || isatty(STDERR_FILENO) == 0) return;
  next_draw_ = now + 50ms;
  constexpr int kWidth = 30;
  const int filled = static_cast<int>(std::clamp(share, 0.0, 1.0) * kWidth);
  const std::string line = fmt::format("\r\x1b[K{:<8} [{:#<{}}{:.<{}}] {:3.0f}%  {:.0f} s", label,
                                       "", filled, "", kWidth - filled, 100 * share,
                                       std::chrono::duration<double>(now - start_).count());
  std::fputs(line.c_str(), stderr);
  is_shown_ = true;
}

void ProgressBar::Clear() {
  if (std::exchange(is_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

InterruptHandler::InterruptHandler() {
  HandleSignalsWith([](int signal) {
    received_signal = signal;
    HandleSignalsWith(SIG_DFL);
  });
}

InterruptHandler::~InterruptHandler() { HandleSignalsWith(SIG_DFL); }

void InterruptHandler::OnInterrupt(std::function<void()> action) {
  watcher_ = std::jthread([action = std::move(action)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    // A signal handler may not notify anyone, so this looks every so often.
    while (!stop.stop_requested() && Signal() == 0) {
      stopped.wait_for(lock, stop, 20ms, [] { return false; });
    }
    if (Signal() != 0) action();
  });
}

int InterruptHandler::Signal() { return received_signal; }

absl::StatusOr<v1::Analysis> AwaitAnalysis(Client& client, const std::string& job_id) {
  return Await(client, &Client::WatchAnalysis, job_id);
}

absl::StatusOr<v1::Training> AwaitTraining(Client& client, const std::string& job_id) {
  return Await(client, &Client::WatchTraining, job_id);
}

absl::Status StatusOf(const v1::Analysis& job) { return OutcomeOf(job); }
absl::Status StatusOf(const v1::Training& job) { return OutcomeOf(job); }

std::string StateName(v1::JobState state) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::JobState_Name(state), "JOB_STATE_"));
}

}  // namespace skulk::cli
