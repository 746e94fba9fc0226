// The store's jobs, and their queue.
#include "server/store/selection.h"

namespace skulk {
namespace {

using sql::Blob;
using sql::Row;

int64_t Stored(JobState state) { return static_cast<int64_t>(state); }
int64_t Stored(absl::Duration duration) { return absl::ToInt64Microseconds(duration); }
constexpr double kWhole = 1e6;  // Progress is stored in millionths.

std::optional<absl::Time> TimeIn(const Row& row, int column) {
  if (row.IsNull(column)) return std::nullopt;
  return absl::FromUnixMicros(row.Integer(column));
}

absl::Status NoJob(const std::string& id) {
  return NotFound("there is no job {}; list the jobs to find its id", Quoted(id));
}

constexpr std::string_view kColumns =
    "id, level_id, kind, memory_bytes, request_id, request_hash, priority, owner, state, attempts, "
    "crashes, progress, create_time, start_time, end_time, failure_code, failure_message, summary, "
    "sequence";

JobRecord JobIn(const Row& row) {
  return {.id = row.Bytes(0),
          .level_id = row.Bytes(1),
          .kind = row.Bytes(2),
          .memory_bytes = row.Integer(3),
          .request_id = row.Bytes(4),
          .request_hash = row.Bytes(5),
          .priority = static_cast<int>(row.Integer(6)),
          .owner = row.Bytes(7),
          .state = static_cast<JobState>(row.Integer(8)),
          .attempts = static_cast<int>(row.Integer(9)),
          .crashes = static_cast<int>(row.Integer(10)),
          .progress = static_cast<double>(row.Integer(11)) / kWhole,
          .create_time = absl::FromUnixMicros(row.Integer(12)),
          .start_time = TimeIn(row, 13),
          .end_time = TimeIn(row, 14),
          .failure = {static_cast<absl::StatusCode>(row.Integer(15)), row.Bytes(16)},
          .summary = row.Bytes(17),
          .sequence = row.Integer(18)};
}

absl::StatusOr<std::vector<JobRecord>> SelectJobs(sql::Database& database,
                                                  const Selection& selection) {
  return Select(database, "job", kColumns, selection, JobIn);
}

absl::StatusOr<std::optional<JobRecord>> SelectJob(sql::Database& database,
                                                   const Selection& selection) {
  SKULK_ASSIGN_OR_RETURN(std::vector<JobRecord> jobs, SelectJobs(database, selection));
  if (jobs.empty()) return std::nullopt;
  return std::move(jobs[0]);
}

// Takes the rows for this transaction, and passes over those that another has.
std::string_view Unclaimed(const sql::Database& database) {
  return database.IsShared() ? " FOR UPDATE SKIP LOCKED" : "";
}

absl::StatusOr<bool> UpdateAttempt(sql::Database& database, const JobRecord& attempt,
                                   std::string_view changes, sql::Values values) {
  values.insert(values.end(), {attempt.id, Stored(JobState::kRunning), attempt.attempts});
  return database.Change(
      fmt::format("UPDATE jobs SET {} WHERE id = ? AND state = ? AND attempts = ?", changes),
      values);
}

}  // namespace

absl::Status Store::CheckRoomInQueue(const std::string& owner, const QueueLimits& limits) {
  const auto count = [&](const Selection& selection) {
    return database_->QueryInteger("SELECT count(*) FROM jobs WHERE " + selection.sql,
                                   selection.values);
  };
  Selection queued = {"state = ?", {Stored(JobState::kQueued)}};
  if (limits.in_all > 0) {
    SKULK_ASSIGN_OR_RETURN(const int64_t all, count(queued));
    if (all >= limits.in_all) {
      return TooLarge("the queue is full, with {} jobs waiting; try again later", all);
    }
  }
  if (limits.of_owner == 0) return absl::OkStatus();
  SKULK_RETURN_IF_ERROR(database_->Lock("owner " + owner));
  queued.And("owner = ?", {owner});
  SKULK_ASSIGN_OR_RETURN(const int64_t own, count(queued));
  if (own < limits.of_owner) return absl::OkStatus();
  return TooLarge("the queue is full for the token {}, with {} jobs waiting; try again later",
                  Quoted(owner), own);
}

absl::StatusOr<JobRecord> Store::AddJob(const JobRecord& job, const std::string& spec,
                                        const QueueLimits& limits) {
  return database_->InTransaction([&]() -> absl::StatusOr<JobRecord> {
    if (!job.request_id.empty()) {
      SKULK_RETURN_IF_ERROR(database_->Lock("request " + job.request_id));
      SKULK_ASSIGN_OR_RETURN(std::optional<JobRecord> earlier, FindJobByRequest(job.request_id));
      if (earlier) return *std::move(earlier);
    }
    SKULK_RETURN_IF_ERROR(CheckRoomInQueue(job.owner, limits));
    if (!job.level_id.empty()) SKULK_RETURN_IF_ERROR(HoldLevel(job.level_id));
    SKULK_RETURN_IF_ERROR(database_->Execute(
        "INSERT INTO jobs (id, level_id, kind, memory_bytes, request_id, request_hash, priority, "
        "owner, state, create_time) "
        "VALUES (?, nullif(?, ''), ?, ?, nullif(?, ''), ?, ?, ?, ?, skulk_now())",
        {job.id, job.level_id, job.kind, job.memory_bytes, job.request_id, job.request_hash,
         job.priority, job.owner, Stored(JobState::kQueued)}));
    SKULK_RETURN_IF_ERROR(
        database_->Execute("INSERT INTO job_specs (id, spec) VALUES (?, ?)", {job.id, Blob{spec}}));
    SKULK_RETURN_IF_ERROR(PutLabels(*database_, "job", job.id, job.labels));
    return GetJob(job.id);
  });
}

absl::StatusOr<JobRecord> Store::GetJob(const std::string& id) {
  SKULK_ASSIGN_OR_RETURN(std::optional<JobRecord> job, SelectJob(*database_, {"id = ?", {id}}));
  if (!job) return NoJob(id);
  return *std::move(job);
}

absl::StatusOr<std::optional<JobRecord>> Store::FindJobByRequest(const std::string& request_id) {
  if (request_id.empty()) return std::nullopt;
  return SelectJob(*database_, {"request_id = ?", {request_id}});
}

absl::StatusOr<std::string> Store::GetJobSpec(const std::string& id) {
  return database_->QueryBytes("SELECT spec FROM job_specs WHERE id = ?", {id}, NoJob(id));
}

absl::StatusOr<std::string> Store::GetArtifact(const std::string& job_id, const std::string& name,
                                               int part) {
  return database_->QueryBytes(
      "SELECT data FROM job_artifacts WHERE id = ? AND name = ? AND part = ?", {job_id, name, part},
      NoJob(job_id));
}

absl::StatusOr<std::vector<JobRecord>> Store::ListJobs(const JobFilter& filter, Page page) {
  Selection selection;
  if (!filter.level_id.empty()) selection.And("level_id = ?", {filter.level_id});
  if (!filter.kind.empty()) selection.And("kind = ?", {filter.kind});
  if (filter.state) selection.And("state = ?", {Stored(*filter.state)});
  selection.RequireLabels("job", filter.labels);
  selection.Limit(page);
  return SelectJobs(*database_, selection);
}

absl::StatusOr<bool> Store::CancelJob(const std::string& id) {
  SKULK_ASSIGN_OR_RETURN(
      const bool changed,
      database_->Change(
          "UPDATE jobs SET state = ?, end_time = skulk_now() WHERE id = ? AND end_time IS NULL",
          {Stored(JobState::kCancelled), id}));
  if (!changed) SKULK_RETURN_IF_ERROR(GetJob(id).status());
  return changed;
}

absl::Status Store::DeleteJob(const std::string& id) {
  return database_->Transact([&]() -> absl::Status {
    SKULK_RETURN_IF_ERROR(database_->Lock("job " + id));
    SKULK_ASSIGN_OR_RETURN(
        const int64_t pins,
        database_->QueryInteger("SELECT count(*) FROM pinned_jobs WHERE job_id = ?", {id}));
    if (pins > 0) return FailedPrecondition("its level's pin names it; pin the level without it");
    SKULK_ASSIGN_OR_RETURN(const bool deleted,
                           database_->Change("DELETE FROM jobs WHERE id = ?", {id}));
    return deleted ? absl::OkStatus() : NoJob(id);
  });
}

absl::StatusOr<std::vector<std::string>> Store::DeleteOldJobs(absl::Duration age, int most) {
  return database_->QueryTexts(
      fmt::format("DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE end_time < (SELECT "
                  "skulk_now()) - ? AND id NOT IN (SELECT job_id FROM pinned_jobs) LIMIT ?{}) "
                  "RETURNING id",
                  Unclaimed(*database_)),
      {Stored(age), most});
}

absl::StatusOr<QueueStats> Store::GetQueueStats() {
  QueueStats stats;
  SKULK_RETURN_IF_ERROR(database_->Query(
      "SELECT count(*), skulk_now() - min(create_time) FROM jobs WHERE state = ?",
      {Stored(JobState::kQueued)},
      [&](const Row& row) { stats = {row.Integer(0), absl::Microseconds(row.Integer(1))}; }));
  return stats;
}

absl::StatusOr<std::optional<JobRecord>> Store::ClaimJob(const Vacancy& vacancy,
                                                         absl::Duration lease) {
  Selection next = {"state = ?", {Stored(JobState::kQueued)}};
  next.And(fmt::format("kind IN ({})", sql::Placeholders(vacancy.kinds.size())),
           {vacancy.kinds.begin(), vacancy.kinds.end()});
  next.sql += fmt::format(" ORDER BY priority DESC, sequence LIMIT 1{}", Unclaimed(*database_));
  return database_->InTransaction([&]() -> absl::StatusOr<std::optional<JobRecord>> {
    SKULK_ASSIGN_OR_RETURN(const std::optional<JobRecord> job, SelectJob(*database_, next));
    if (!job || !vacancy.fits(*job)) return std::nullopt;
    SKULK_RETURN_IF_ERROR(database_->Execute(
        "UPDATE jobs SET state = ?, attempts = attempts + 1, progress = 0, start_time = "
        "skulk_now(), lease_end = skulk_now() + ? WHERE id = ?",
        {Stored(JobState::kRunning), Stored(lease), job->id}));
    return SelectJob(*database_, {"id = ?", {job->id}});
  });
}

absl::StatusOr<bool> Store::RenewLease(const JobRecord& attempt, absl::Duration lease,
                                       double progress) {
  return UpdateAttempt(*database_, attempt, "lease_end = skulk_now() + ?, progress = ?",
                       {Stored(lease), static_cast<int64_t>(progress * kWhole)});
}

absl::StatusOr<bool> Store::FinishJob(const JobRecord& attempt,
                                      const absl::StatusOr<JobOutput>& outcome) {
  if (const absl::Status& why = outcome.status(); !why.ok()) {
    return UpdateAttempt(
        *database_, attempt,
        "state = ?, end_time = skulk_now(), failure_code = ?, failure_message = ?",
        {Stored(JobState::kFailed), static_cast<int64_t>(why.code()), MessageOf(why)});
  }
  return database_->InTransaction([&]() -> absl::StatusOr<bool> {
    SKULK_ASSIGN_OR_RETURN(
        const bool finished,
        UpdateAttempt(*database_, attempt, "state = ?, end_time = skulk_now(), summary = ?",
                      {Stored(JobState::kSucceeded), Blob{outcome->summary}}));
    if (!finished) return false;
    for (const auto& [name, parts] : outcome->artifacts) {
      for (int64_t part = 0; part < std::ssize(parts); ++part) {
        SKULK_RETURN_IF_ERROR(database_->Execute(
            "INSERT INTO job_artifacts (id, name, part, data) VALUES (?, ?, ?, ?)",
            {attempt.id, name, part, Blob{parts[part]}}));
      }
    }
    if (outcome->model) SKULK_RETURN_IF_ERROR(PutModel(*outcome->model).status());
    return true;
  });
}

absl::StatusOr<bool> Store::RequeueJob(const JobRecord& attempt) {
  return UpdateAttempt(*database_, attempt, "state = ?", {Stored(JobState::kQueued)});
}

absl::StatusOr<std::vector<JobRecord>> Store::RecoverJobs(int max_crashes) {
  // Taken first: while a lock on the table holds this up, it holds up the renewals too.
  SKULK_ASSIGN_OR_RETURN(const int64_t now, database_->QueryInteger("SELECT skulk_now()"));
  const Selection lapsed = {
      fmt::format("state = ? AND lease_end < ? LIMIT 1024{}", Unclaimed(*database_)),
      {Stored(JobState::kRunning), now}};
  return database_->InTransaction([&]() -> absl::StatusOr<std::vector<JobRecord>> {
    SKULK_ASSIGN_OR_RETURN(std::vector<JobRecord> jobs, SelectJobs(*database_, lapsed));
    for (JobRecord& job : jobs) {
      SKULK_RETURN_IF_ERROR(
          UpdateAttempt(*database_, job, "crashes = ?", {++job.crashes}).status());
      const absl::Status blame = Error(
          absl::StatusCode::kAborted,
          "the server died {} times while it ran this job, or stopped answering, so it will not be "
          "tried again; if memory ran out, lower --job-memory-mib or use larger cells",
          job.crashes);
      SKULK_RETURN_IF_ERROR(
          (job.crashes < max_crashes ? RequeueJob(job) : FinishJob(job, blame)).status());
      SKULK_ASSIGN_OR_RETURN(job, GetJob(job.id));
    }
    return jobs;
  });
}

void Store::ListenToJobs(std::function<void()> on_change) {
  database_->Listen(std::move(on_change));
}

}  // namespace skulk
