#include "server/jobs/worker_pool.h"

#include <absl/time/clock.h>

#include "core/base/status.h"
#include "server/jobs/priority.h"
#include "server/telemetry/log.h"

namespace skulk {
namespace {

using namespace std::chrono_literals;

double SecondsSince(absl::Time start) { return absl::ToDoubleSeconds(absl::Now() - start); }

void LogStoreFailure(const absl::Status& status) {
  Log(Severity::kError, "store_failed", {{"error", MessageOf(status)}});
}

}  // namespace

WorkerPool::WorkerPool(Store& store, Metrics& metrics, Options options, Runner runner)
    : store_(store), metrics_(metrics), options_(options), runner_(std::move(runner)) {}

absl::Status WorkerPool::Start() {
  SKULK_ASSIGN_OR_RETURN(const std::vector<JobRecord> recovered, store_.RecoverJobs(kMaxCrashes));
  for (const JobRecord& job : recovered) {
    Log(Severity::kWarning, "job_recovered",
        {{"job_id", job.id}, {"crashes", job.crashes}, {"state", NameOf(job.state)}});
    if (HasEnded(job.state)) metrics_.RecordJobEnd(job.kind, job.state);
  }
  Notify();
  for (int i = 0; i < options_.workers; ++i) threads_.emplace_back([this] { Work(); });
  return absl::OkStatus();
}

void WorkerPool::Stop() {
  stopping_ = true;
  Notify();
  threads_.clear();
}

void WorkerPool::Notify() {
  const std::scoped_lock lock(mutex_);
  Announce();
}

void WorkerPool::Interrupt(const std::string& job_id) {
  const std::scoped_lock lock(mutex_);
  for (Task& task : tasks_) {
    if (task.job_id == job_id) task.interrupted = true;
  }
  Announce();
}

double WorkerPool::ProgressOf(const std::string& job_id) {
  const std::scoped_lock lock(mutex_);
  const auto task = std::ranges::find(tasks_, job_id, &Task::job_id);
  return task == tasks_.end() ? 0 : task->progress.load();
}

uint64_t WorkerPool::Version() {
  const std::scoped_lock lock(mutex_);
  return version_;
}

void WorkerPool::AwaitChange(uint64_t version, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return version_ != version; });
}

absl::Status WorkerPool::RunNow(const std::string& kind, int64_t memory_bytes,
                                const Context& context,
                                absl::FunctionRef<absl::Status(const Context&)> work) {
  const Context inner = {.is_cancelled = [&] { return stopping_ || context.is_cancelled(); }};
  const absl::Time asked = absl::Now();
  std::unique_lock lock(mutex_);
  const auto has_room = [&] {
    return Fits(memory_bytes, false) && std::ssize(tasks_) - BusyWorkers() < options_.workers;
  };
  while (!inner.is_cancelled() && !has_room()) changed_.wait_for(lock, 100ms);
  absl::Status status = inner.CheckCancelled();
  if (status.ok()) {
    const auto task = Begin("", memory_bytes, false);
    lock.unlock();
    metrics_.RecordJobWait(kind, SecondsSince(asked));
    const absl::Time start = absl::Now();
    status = CatchExceptions([&] {
      absl::Status result;
      std::thread([&] {
        if (options_.yields_to_queries) LowerPriority(Priority::kJob);
        result = CatchExceptions([&] { return work(inner); });
      }).join();
      return result;
    });
    if (status.ok()) metrics_.RecordJobRun(kind, SecondsSince(start));
    lock.lock();
    End(task);
  }
  if (stopping_ && !status.ok()) return absl::UnavailableError("the server is stopping; try again");
  return status;
}

void WorkerPool::Work() {
  if (options_.yields_to_queries) LowerPriority(Priority::kJob);
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const std::optional<JobRecord> job = Claim();
    if (!job) {
      // Notifications are hints: a store that failed may be back.
      changed_.wait_for(lock, 1s);
      continue;
    }
    const auto task = Begin(job->id, job->memory_bytes, job->crashes > 0);
    lock.unlock();
    Run(*job, *task);
    lock.lock();
    End(task);
  }
}

std::optional<JobRecord> WorkerPool::Claim() {
  absl::StatusOr<std::optional<JobRecord>> job = store_.OldestQueuedJob();
  if (const std::optional<JobRecord> oldest = job.value_or(std::nullopt)) {
    if (!Fits(oldest->memory_bytes, oldest->crashes > 0)) return std::nullopt;
    job = store_.StartJob(oldest->id);
  }
  if (!job.ok()) LogStoreFailure(job.status());
  return std::move(job).value_or(std::nullopt);
}

void WorkerPool::Run(const JobRecord& job, Task& task) {
  if (job.attempts == 1) metrics_.RecordJobWait(job.kind, SecondsSince(job.create_time));
  Log(Severity::kInfo, "job_started",
      {{"job_id", job.id},
       {"kind", job.kind},
       {"level_id", job.level_id},
       {"attempt", job.attempts}});
  const Context context = {.is_cancelled = [&] { return stopping_ || task.interrupted; },
                           .report_progress = [&](double share) { task.progress = share; }};
  const absl::Time start = absl::Now();
  const absl::StatusOr<JobOutput> outcome = CatchExceptions([&] { return runner_(job, context); });
  if (outcome.ok() || !context.is_cancelled()) {
    Record(job, outcome, SecondsSince(start));
  } else if (const absl::StatusOr<bool> requeued = store_.RequeueJob(job); !requeued.ok()) {
    LogStoreFailure(requeued.status());
  } else if (*requeued) {
    Log(Severity::kInfo, "job_requeued", {{"job_id", job.id}});
  }
}

void WorkerPool::Record(const JobRecord& job, const absl::StatusOr<JobOutput>& outcome,
                        double seconds) {
  absl::Status status = outcome.status();
  absl::StatusOr<bool> recorded = store_.FinishJob(job, outcome);
  // A result that cannot be stored is a failure, and that is small enough to keep trying.
  for (int tries = 0; !recorded.ok() && !stopping_; ++tries) {
    LogStoreFailure(recorded.status());
    if (status.ok()) status = recorded.status();
    if (tries > 0) AwaitChange(Version(), 1s);
    recorded = store_.FinishJob(job, status);
  }
  if (!recorded.value_or(false)) return;
  const JobState state = status.ok() ? JobState::kSucceeded : JobState::kFailed;
  metrics_.RecordJobRun(job.kind, seconds);
  metrics_.RecordJobEnd(job.kind, state);
  Log(status.ok() ? Severity::kInfo : Severity::kError, "job_ended",
      {{"job_id", job.id},
       {"state", NameOf(state)},
       {"seconds", seconds},
       {"error", MessageOf(status)}});
}

bool WorkerPool::Fits(int64_t memory_bytes, bool runs_alone) const {
  if (tasks_.empty()) return true;
  return !runs_alone && !tasks_.front().runs_alone &&
         ReservedBytes() + memory_bytes <= options_.memory_bytes;
}

int64_t WorkerPool::ReservedBytes() const {
  int64_t bytes = 0;
  for (const Task& task : tasks_) bytes += task.memory_bytes;
  return bytes;
}

int WorkerPool::BusyWorkers() const {
  return static_cast<int>(
      std::ranges::count_if(tasks_, [](const Task& task) { return !task.job_id.empty(); }));
}

WorkerPool::Tasks::iterator WorkerPool::Begin(const std::string& job_id, int64_t memory_bytes,
                                              bool runs_alone) {
  const auto task = tasks_.emplace(tasks_.end());
  task->job_id = job_id;
  task->memory_bytes = memory_bytes;
  task->runs_alone = runs_alone;
  Announce();
  return task;
}

void WorkerPool::End(Tasks::iterator task) {
  tasks_.erase(task);
  Announce();
}

void WorkerPool::Announce() {
  ++version_;
  metrics_.SetWorkers(options_.workers, BusyWorkers(), ReservedBytes());
  changed_.notify_all();
}

}  // namespace skulk
