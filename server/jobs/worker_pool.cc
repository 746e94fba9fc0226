#include "server/jobs/worker_pool.h"

#include <absl/time/clock.h>

#include "server/jobs/priority.h"
#include "server/telemetry/log.h"

namespace skulk {
namespace {

using namespace std::chrono_literals;

double SecondsSince(absl::Time start) { return absl::ToDoubleSeconds(absl::Now() - start); }

void LogStoreFailure(const absl::Status& status) {
  LogSparingly(Severity::kError, "store_failed", {{"error", MessageOf(status)}});
}

}  // namespace

WorkerPool::WorkerPool(Store& store, Metrics& metrics, Options options, Loader loader)
    : store_(store),
      metrics_(metrics),
      options_(std::move(options)),
      loader_(std::move(loader)),
      leases_(store, metrics, options_.lease, options_.max_crashes) {}

absl::Status WorkerPool::Start() {
  SKULK_RETURN_IF_ERROR(leases_.Start());
  store_.ListenToJobs([this] { Notify(); });
  Notify();
  if (options_.kinds.empty()) return absl::OkStatus();
  for (int i = 0; i < options_.workers; ++i) threads_.emplace_back([this] { Work(); });
  return absl::OkStatus();
}

void WorkerPool::Stop() {
  stopping_ = true;
  Notify();
  threads_.clear();
  store_.ListenToJobs(nullptr);
}

void WorkerPool::Notify() {
  const std::scoped_lock lock(mutex_);
  Announce();
}

void WorkerPool::Interrupt(const std::string& job_id) {
  const std::scoped_lock lock(mutex_);
  for (Task& task : tasks_) {
    if (task.job_id != job_id) continue;
    task.is_interrupted = true;
    if (task.attempt) task.attempt->interrupted = true;
  }
  Announce();
}

std::optional<double> WorkerPool::ProgressOf(const JobRecord& job) {
  const std::scoped_lock lock(mutex_);
  for (const Task& task : tasks_) {
    const Attempt* attempt = task.attempt.get();
    if (attempt != nullptr && attempt->job.id == job.id && attempt->job.attempts == job.attempts) {
      return attempt->progress;
    }
  }
  return std::nullopt;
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
  while (!inner.is_cancelled() && !HasRoomNow(memory_bytes)) {
    // Any number may wait for their turn, and must not keep jobs from memory that is free.
    const int64_t awaited = HasMemory(memory_bytes) ? 0 : memory_bytes;
    awaited_bytes_ += awaited;
    changed_.wait_for(lock, 100ms);
    awaited_bytes_ -= awaited;
  }
  absl::Status status = inner.CheckCancelled();
  if (status.ok()) {
    const auto task = Begin({memory_bytes});
    lock.unlock();
    metrics_.RecordJobWait(kind, SecondsSince(asked));
    const absl::Time start = absl::Now();
    status = RunAtJobPriority([&] { return work(inner); });
    if (status.ok()) metrics_.RecordJobRun(kind, SecondsSince(start));
    lock.lock();
    End(task);
  }
  if (stopping_ && !status.ok()) return absl::UnavailableError("the server is stopping; try again");
  return status;
}

absl::Status WorkerPool::RunAtJobPriority(absl::FunctionRef<absl::Status()> work) const {
  return CatchExceptions([&] {
    absl::Status status;
    std::thread([&] {
      if (options_.yields_to_queries) LowerPriority(Priority::kJob);
      status = CatchExceptions(work);
    }).join();
    return status;
  });
}

void WorkerPool::Work() {
  if (options_.yields_to_queries) LowerPriority(Priority::kAwaited);
  for (uint64_t version = Version(); !stopping_; version = Version()) {
    const std::optional<Tasks::iterator> task = Claim();
    if (!task) {
      // Notifications are hints: a store that failed may be back.
      AwaitChange(version, 1s);
      continue;
    }
    Run(*(*task)->attempt);
    const std::scoped_lock lock(mutex_);
    End(*task);
  }
}

std::optional<WorkerPool::Tasks::iterator> WorkerPool::Claim() {
  // Or one worker would pass over the job that another is finding too large.
  const std::scoped_lock turn(claiming_);
  std::optional<Tasks::iterator> task;
  const auto reserve = [&](const JobRecord& job) {
    const std::scoped_lock lock(mutex_);
    if (stopping_ || !HasRoomForJob(job.memory_bytes, job.crashes > 0)) return false;
    task = tasks_.insert(tasks_.end(), {job.memory_bytes, job.crashes > 0, job.id});
    return true;
  };
  const absl::StatusOr<std::optional<JobRecord>> claimed =
      store_.ClaimJob({options_.kinds, reserve}, options_.lease);
  if (!claimed.ok() && !has_failed_to_claim_) LogStoreFailure(claimed.status());
  has_failed_to_claim_ = !claimed.ok();
  if (!task) return std::nullopt;
  const std::optional<JobRecord> job = claimed.value_or(std::nullopt);
  const std::scoped_lock lock(mutex_);
  if (!job) {
    // Unannounced, or the workers would try again at once.
    tasks_.erase(*task);
    return std::nullopt;
  }
  (*task)->attempt = std::make_shared<Attempt>(*job, (*task)->is_interrupted);
  leases_.Keep((*task)->attempt);
  Announce();
  return task;
}

void WorkerPool::Run(Attempt& attempt) {
  const JobRecord& job = attempt.job;
  if (job.attempts == 1) {
    const absl::Duration wait = job.start_time.value_or(job.create_time) - job.create_time;
    metrics_.RecordJobWait(job.kind, absl::ToDoubleSeconds(wait));
  }
  Log(Severity::kInfo, "job_started",
      {{"job_id", job.id},
       {"kind", job.kind},
       {"level_id", job.level_id},
       {"attempt", job.attempts}});
  const Context context = {.is_cancelled = [&] { return stopping_ || attempt.interrupted; },
                           .report_progress = [&](double share) { attempt.progress = share; }};
  const absl::Time start = absl::Now();
  const absl::StatusOr<JobOutput> outcome = CatchExceptions([&] { return Compute(job, context); });
  const bool may_pass =
      absl::IsUnavailable(outcome.status()) || IsPassingOverload(outcome.status());
  if (outcome.ok() || !(context.is_cancelled() || may_pass)) {
    Record(job, outcome, SecondsSince(start));
    return;
  }
  // The store was out of reach or the server too busy, which is no fault of the job's.
  if (!context.is_cancelled()) std::this_thread::sleep_for(500ms);
  Requeue(job);
}

absl::StatusOr<JobOutput> WorkerPool::Compute(const JobRecord& job, const Context& context) const {
  SKULK_ASSIGN_OR_RETURN(const Computation compute, loader_(job, context));
  absl::StatusOr<JobOutput> output;
  SKULK_RETURN_IF_ERROR(RunAtJobPriority([&] { return (output = compute()).status(); }));
  return output;
}

void WorkerPool::Requeue(const JobRecord& job) {
  const absl::StatusOr<bool> requeued = Persist([&] { return store_.RequeueJob(job); });
  if (!requeued.ok()) return;
  if (*requeued) {
    Log(Severity::kInfo, "job_requeued", {{"job_id", job.id}});
  } else {
    NoteRefusedWrite(job);
  }
}

void WorkerPool::Record(const JobRecord& job, const absl::StatusOr<JobOutput>& outcome,
                        double seconds) {
  absl::Status status = outcome.status();
  absl::StatusOr<bool> recorded = Persist([&] { return store_.FinishJob(job, outcome); });
  // A result that cannot be stored is a failure, and that is small enough to keep trying.
  for (int tries = 0; !recorded.ok() && !stopping_; ++tries) {
    status.Update(recorded.status());
    if (tries > 0) std::this_thread::sleep_for(500ms);
    recorded = Persist([&] { return store_.FinishJob(job, status); });
  }
  if (!recorded.ok()) return;
  if (!*recorded) {
    NoteRefusedWrite(job);
    return;
  }
  const JobState state = status.ok() ? JobState::kSucceeded : JobState::kFailed;
  metrics_.RecordJobRun(job.kind, seconds);
  metrics_.RecordJobEnd(job.kind, state);
  Log(status.ok() ? Severity::kInfo : Severity::kError, "job_ended",
      {{"job_id", job.id},
       {"state", NameOf(state)},
       {"seconds", seconds},
       {"error", MessageOf(status)}});
}

absl::StatusOr<bool> WorkerPool::Persist(absl::FunctionRef<absl::StatusOr<bool>()> write) {
  const absl::Time deadline = absl::Now() + absl::Hours(1);
  absl::StatusOr<bool> written = write();
  if (!written.ok()) LogStoreFailure(written.status());
  while (absl::IsUnavailable(written.status()) && !stopping_ && absl::Now() < deadline) {
    std::this_thread::sleep_for(250ms);
    written = write();
  }
  return written;
}

// Nothing is amiss if the job was cancelled or deleted.
void WorkerPool::NoteRefusedWrite(const JobRecord& job) {
  const absl::StatusOr<JobRecord> stored = store_.GetJob(job.id);
  if (!stored.ok() || stored->crashes == job.crashes) return;
  metrics_.Count(Incident::kLeaseLost);
  Log(Severity::kWarning, "lease_lost", {{"job_id", job.id}, {"attempt", job.attempts}});
}

bool WorkerPool::HasMemory(int64_t bytes) const {
  return tasks_.empty() || ReservedBytes() + bytes <= options_.memory_bytes;
}

bool WorkerPool::HasRoomForJob(int64_t memory_bytes, bool runs_alone) const {
  if (awaited_bytes_ > 0 &&
      ReservedBytes() + awaited_bytes_ + memory_bytes > options_.memory_bytes) {
    return false;
  }
  return HasMemory(memory_bytes) && (tasks_.empty() || (!runs_alone && !tasks_.front().runs_alone));
}

// Someone waits for such work, so it does not make way for a job that runs alone.
bool WorkerPool::HasRoomNow(int64_t memory_bytes) const {
  return HasMemory(memory_bytes) && std::ssize(tasks_) - BusyWorkers() < options_.workers;
}

int64_t WorkerPool::ReservedBytes() const {
  int64_t bytes = 0;
  for (const Task& task : tasks_) bytes += task.memory_bytes;
  return bytes;
}

int WorkerPool::BusyWorkers() const {
  return static_cast<int>(
      std::ranges::count_if(tasks_, [](const Task& task) { return task.attempt != nullptr; }));
}

WorkerPool::Tasks::iterator WorkerPool::Begin(Task task) {
  const auto begun = tasks_.insert(tasks_.end(), std::move(task));
  Announce();
  return begun;
}

void WorkerPool::End(Tasks::iterator task) {
  tasks_.erase(task);
  Announce();
}

void WorkerPool::Announce() {
  ++version_;
  metrics_.SetWorkers(options_.kinds.empty() ? 0 : options_.workers, BusyWorkers(),
                      ReservedBytes());
  changed_.notify_all();
}

}  // namespace skulk
