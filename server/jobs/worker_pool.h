#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "core/base/context.h"
#include "core/base/status.h"
#include "server/jobs/lease_keeper.h"

namespace skulk {

// Whether the server had no room for the work just then, and may have soon.
inline bool IsPassingOverload(const absl::Status& status) {
  return absl::IsResourceExhausted(status) && MessageOf(status).ends_with("try again later");
}

// Runs the store's queued jobs in their turn, on threads that yield the processor to queries.
//
// A job waits until its memory fits beside that of the others. One that was running when a server
// died runs alone from then on, so that a job which kills servers takes no other with it.
class WorkerPool {
 public:
  struct Options {
    int workers = 1;
    int64_t memory_bytes = 0;
    std::vector<std::string> kinds;  // Of the jobs that it takes. With none, it only runs work now.
    bool yields_to_queries = true;
    absl::Duration lease = absl::Seconds(30);
    int max_crashes = 3;
  };
  // Only this has a job's low priority, so it should hold nothing that a query could wait for.
  using Computation = std::function<absl::StatusOr<JobOutput>()>;
  // Fetches what a job needs from the store and the cache. Its arguments outlive the computation.
  using Loader = std::function<absl::StatusOr<Computation>(const JobRecord&, const Context&)>;

  WorkerPool(Store& store, Metrics& metrics, Options options, Loader loader);
  ~WorkerPool() { Stop(); }

  // Recovers what a dead server left, and begins work.
  absl::Status Start();
  // Interrupts the running jobs and queues them again, with no crash counted.
  void Stop();
  bool IsStopping() const { return stopping_; }
  bool yields_to_queries() const { return options_.yields_to_queries; }

  // To be called after any change to the store's jobs.
  void Notify();
  // To be called after a job was cancelled or deleted in the store.
  void Interrupt(const std::string& job_id);
  // Nothing unless that attempt runs here.
  std::optional<double> ProgressOf(const JobRecord& job);

  // Counts the changes to jobs, so that a watcher can wait for the next.
  uint64_t Version();
  void AwaitChange(uint64_t version, std::chrono::milliseconds patience);

  // Runs work that is not worth storing, and waits for it. It shares the jobs' memory and
  // priority, but not their queue.
  absl::Status RunNow(const std::string& kind, int64_t memory_bytes, const Context& context,
                      absl::FunctionRef<absl::Status(const Context&)> work);

 private:
  struct Task {
    int64_t memory_bytes = 0;
    bool runs_alone = false;
    // The store shows a job as running, so that it may be cancelled, before it has an attempt here.
    std::string job_id;
    bool is_interrupted = false;
    std::shared_ptr<Attempt> attempt;  // Null for RunNow.
  };
  using Tasks = std::list<Task>;

  void Work();
  std::optional<Tasks::iterator> Claim();
  void Run(Attempt& attempt);
  absl::StatusOr<JobOutput> Compute(const JobRecord& job, const Context& context) const;
  absl::Status RunAtJobPriority(absl::FunctionRef<absl::Status()> work) const;
  void Requeue(const JobRecord& job);
  void Record(const JobRecord& job, const absl::StatusOr<JobOutput>& outcome, double seconds);
  // Tries again while the store is out of reach, or until the pool stops.
  absl::StatusOr<bool> Persist(absl::FunctionRef<absl::StatusOr<bool>()> write);
  void NoteRefusedWrite(const JobRecord& job);

  // These need the mutex, which is never held while the store is called.
  bool HasMemory(int64_t bytes) const;  // Any amount, if nothing runs.
  bool HasRoomForJob(int64_t memory_bytes, bool runs_alone) const;
  bool HasRoomNow(int64_t memory_bytes) const;
  int64_t ReservedBytes() const;
  int BusyWorkers() const;
  Tasks::iterator Begin(Task task);
  void End(Tasks::iterator task);
  void Announce();

  Store& store_;
  Metrics& metrics_;
  const Options options_;
  const Loader loader_;
  LeaseKeeper leases_;
  std::atomic<bool> stopping_ = false;
  std::mutex claiming_;
  bool has_failed_to_claim_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t version_ = 0;
  Tasks tasks_;
  int64_t awaited_bytes_ = 0;  // By callers of RunNow. No job begins that would take them.
  std::vector<std::jthread> threads_;
};

}  // namespace skulk
