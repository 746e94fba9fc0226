// Everything that the server must not lose. Each call is atomic, and durable once it returns.
#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace skulk {
namespace sql {
class Database;
}

using Labels = std::map<std::string, std::string>;

// Of what has the hash of its content as its id.
struct ContentRecord {
  std::string id;
  std::string name;
  Labels labels;
  std::string summary;
  // Set by the store.
  absl::Time create_time;
  int64_t sequence = 0;
};

using LevelRecord = ContentRecord;
using ModelRecord = ContentRecord;

struct NewModel {
  ModelRecord record;
  std::string weights;
  std::string history;  // Of its training. Empty if it was imported.
};

struct PinRecord {
  std::string level_id;
  std::string warmth;  // What to prepare.
};

// The numbers are stored, and are the API's.
enum class JobState { kQueued = 1, kRunning = 2, kSucceeded = 3, kFailed = 4, kCancelled = 5 };

inline bool HasEnded(JobState state) { return state >= JobState::kSucceeded; }

struct JobRecord {
  std::string id;
  std::string level_id;  // Empty if it needs no level.
  std::string kind;
  Labels labels;
  int64_t memory_bytes = 0;
  std::string request_id;  // Empty if the client gave none.
  std::string request_hash;
  int priority = 0;
  std::string owner;  // The name of the token that asked for it.
  // Set by the store.
  JobState state = JobState::kQueued;
  int attempts = 0;
  int crashes = 0;      // Attempts during which the server died.
  double progress = 0;  // As of the last renewal of its lease.
  absl::Time create_time;
  std::optional<absl::Time> start_time;
  std::optional<absl::Time> end_time;
  absl::Status failure;
  std::string summary;
  int64_t sequence = 0;
};

struct JobOutput {
  std::string summary;
  // Each is a list of parts, small enough to be read one at a time.
  std::map<std::string, std::vector<std::string>> artifacts;
  // Added as by AddModel, and only if the job succeeds. It outlives the job.
  std::optional<NewModel> model;
};

// Lists run from the newest to the oldest.
struct Page {
  int size = 0;
  int64_t before_sequence = INT64_MAX;
};

struct ContentFilter {
  Labels labels;
  std::string id_prefix;
};

struct JobFilter {
  Labels labels;
  std::string level_id;
  std::optional<JobState> state;
  std::string kind;
};

struct QueueStats {
  int64_t depth = 0;
  absl::Duration oldest_age;
};

// Of jobs that wait. Zero for no limit.
struct QueueLimits {
  int64_t in_all = 0;
  int64_t of_owner = 0;
};

// What a worker can take on.
struct Vacancy {
  std::vector<std::string> kinds;  // A newer release may have queued others.
  std::function<bool(const JobRecord&)> fits = [](const JobRecord&) { return true; };
};

// Whether it names a server, and not a file.
inline bool IsUrl(std::string_view store) { return store.find("://") != std::string_view::npos; }

// Whether the database failed, and not the request. A field's name may come before that.
inline bool IsStoreFault(const absl::Status& status) {
  const std::string_view message(status.message().data(), status.message().size());
  const bool may_be = absl::IsUnavailable(status) || absl::IsResourceExhausted(status) ||
                      absl::IsDataLoss(status) || absl::IsInternal(status);
  return may_be && message.find("store: ") != std::string_view::npos;
}

// Safe to call from any thread. An unknown id is NOT_FOUND, and a full disk RESOURCE_EXHAUSTED. A
// write that is UNAVAILABLE may or may not have been made. Times are by the database's clock.
class Store {
 public:
  // Its schema must be up to date. See OpenSqliteStore and OpenPostgresStore.
  explicit Store(std::unique_ptr<sql::Database> database);
  ~Store();

  // Whether other replicas may be using it.
  bool IsShared() const;
  absl::Status Ping();

  // Returns false, and changes nothing, if the level is there already.
  absl::StatusOr<bool> AddLevel(const LevelRecord& level, const std::string& details,
                                const std::string& definition);
  // Adds the labels to those that it has, and replaces the name unless `name` is empty.
  absl::Status DescribeLevel(const std::string& id, const std::string& name, const Labels& labels);
  absl::StatusOr<LevelRecord> GetLevel(const std::string& id);
  absl::StatusOr<std::string> GetLevelDetails(const std::string& id);
  absl::StatusOr<std::string> GetLevelDefinition(const std::string& id);
  absl::StatusOr<std::vector<LevelRecord>> ListLevels(const ContentFilter& filter, Page page);
  // Returns the ids of the jobs that went with it. FAILED_PRECONDITION if it is pinned, or there
  // are any and `with_jobs` is not set.
  absl::StatusOr<std::vector<std::string>> DeleteLevel(const std::string& id, bool with_jobs);

  // Instead of any that the level has. Neither it nor those jobs can then be deleted.
  absl::Status PutPin(const PinRecord& pin, const std::set<std::string>& job_ids);
  // Returns whether there was one.
  absl::StatusOr<bool> DeletePin(const std::string& level_id);
  absl::StatusOr<std::vector<PinRecord>> ListPins();

  // Returns false if the model is there already. It then takes the name and labels as a described
  // level does, and the summary and history if these are the first with a history.
  absl::StatusOr<bool> AddModel(const NewModel& model);
  absl::StatusOr<ModelRecord> GetModel(const std::string& id);
  absl::StatusOr<std::string> GetModelWeights(const std::string& id);
  absl::StatusOr<std::string> GetModelHistory(const std::string& id);
  absl::StatusOr<std::vector<ModelRecord>> ListModels(const ContentFilter& filter, Page page);
  absl::StatusOr<int64_t> CountModels();
  absl::Status DeleteModel(const std::string& id);

  // RESOURCE_EXHAUSTED if as many wait as may.
  absl::Status CheckRoomInQueue(const std::string& owner, const QueueLimits& limits);
  // Returns the job as stored, which is an earlier one if that has the same request id.
  absl::StatusOr<JobRecord> AddJob(const JobRecord& job, const std::string& spec,
                                   const QueueLimits& limits = {});
  absl::StatusOr<JobRecord> GetJob(const std::string& id);
  absl::StatusOr<std::optional<JobRecord>> FindJobByRequest(const std::string& request_id);
  absl::StatusOr<std::string> GetJobSpec(const std::string& id);
  absl::StatusOr<std::string> GetArtifact(const std::string& job_id, const std::string& name,
                                          int part);
  absl::StatusOr<std::vector<JobRecord>> ListJobs(const JobFilter& filter, Page page);
  // Returns false, and changes nothing, if the job has ended.
  absl::StatusOr<bool> CancelJob(const std::string& id);
  absl::Status DeleteJob(const std::string& id);
  // Some of those that ended so long ago. Returns their ids.
  absl::StatusOr<std::vector<std::string>> DeleteOldJobs(absl::Duration age, int most);

  // Those that are of no level, model or job.
  absl::StatusOr<std::set<std::string>> FindGone(std::set<std::string> ids);

  absl::StatusOr<QueueStats> GetQueueStats();
  // Begins an attempt at the job whose turn it is. Nothing if that does not fit, so that small jobs
  // cannot keep a large one waiting for ever.
  absl::StatusOr<std::optional<JobRecord>> ClaimJob(const Vacancy& vacancy, absl::Duration lease);
  // These three return false, and change nothing, unless the job is still running that attempt.
  absl::StatusOr<bool> RenewLease(const JobRecord& attempt, absl::Duration lease, double progress);
  absl::StatusOr<bool> FinishJob(const JobRecord& attempt,
                                 const absl::StatusOr<JobOutput>& outcome);
  absl::StatusOr<bool> RequeueJob(const JobRecord& attempt);
  // Counts a crash against each job whose lease has run out, and queues it again, or fails it at
  // `max_crashes`. Returns those jobs.
  absl::StatusOr<std::vector<JobRecord>> RecoverJobs(int max_crashes);
  // Calls that, on a thread of its own, soon after another replica changes the state of a job. It
  // is only a hint. Null stops it.
  void ListenToJobs(std::function<void()> on_change);

 private:
  // These need a transaction. The level then stays until that ends.
  absl::Status HoldLevel(const std::string& id);
  absl::StatusOr<bool> PutModel(const NewModel& model);

  std::unique_ptr<sql::Database> database_;
};

}  // namespace skulk
