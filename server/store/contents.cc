// The store's levels, their pins, and its models.
#include <span>

#include "core/base/limits.h"
#include "server/store/selection.h"

namespace skulk {
namespace {

using sql::Blob;
using sql::Row;

// Levels and models differ only in these names.
struct Shelf {
  absl::Status Missing(const std::string& id) const {
    return NotFound("there is no {0} {1}; {2} it first, or list the {0}s", table, Quoted(id), verb);
  }

  absl::StatusOr<std::vector<ContentRecord>> Find(const Selection& selection) const {
    return Select<ContentRecord>(
        database, table, "id, name, summary, create_time, sequence", selection, [](const Row& row) {
          return ContentRecord{.id = row.Bytes(0),
                               .name = row.Bytes(1),
                               .summary = row.Bytes(2),
                               .create_time = absl::FromUnixMicros(row.Integer(3)),
                               .sequence = row.Integer(4)};
        });
  }

  absl::StatusOr<ContentRecord> Get(const std::string& id) const {
    SKULK_ASSIGN_OR_RETURN(std::vector<ContentRecord> records, Find({"id = ?", {id}}));
    if (records.empty()) return Missing(id);
    return std::move(records[0]);
  }

  absl::StatusOr<std::string> Read(std::string_view column, const std::string& id) const {
    return database.QueryBytes(
        fmt::format("SELECT {} FROM {}_contents WHERE id = ?", column, table), {id}, Missing(id));
  }

  absl::StatusOr<std::vector<ContentRecord>> List(const ContentFilter& filter, Page page) const {
    Selection selection = {"substr(id, 1, length(?)) = ?", {filter.id_prefix, filter.id_prefix}};
    selection.RequireLabels(table, filter.labels);
    selection.Limit(page);
    return Find(selection);
  }

  // The rest need a transaction, and all but this need its lock.
  absl::Status Lock(const std::string& id) const { return database.Lock(table + (" " + id)); }

  // Changes nothing if the record is there already.
  absl::StatusOr<bool> Add(const ContentRecord& record, const std::string& first,
                           const std::string& second) const {
    SKULK_ASSIGN_OR_RETURN(
        const bool added,
        database.Change(fmt::format("INSERT INTO {}s (id, name, summary, create_time) VALUES (?, "
                                    "?, ?, skulk_now()) ON CONFLICT DO NOTHING",
                                    table),
                        {record.id, record.name, Blob{record.summary}}));
    if (!added) return false;
    SKULK_RETURN_IF_ERROR(database.Execute(
        fmt::format("INSERT INTO {}_contents (id, {}) VALUES (?, ?, ?)", table, columns),
        {record.id, Blob{first}, Blob{second}}));
    SKULK_RETURN_IF_ERROR(PutLabels(database, table, record.id, record.labels));
    return true;
  }

  absl::Status Describe(const std::string& id, const std::string& name,
                        const Labels& labels) const {
    SKULK_ASSIGN_OR_RETURN(const ContentRecord stored, Get(id));
    Labels merged = labels;
    merged.insert(stored.labels.begin(), stored.labels.end());
    if (std::ssize(merged) > kMaxLabels) {
      return TooLarge("labels: with those that the {} has there would be {}; the limit is {}",
                      table, merged.size(), kMaxLabels);
    }
    if (merged != stored.labels) SKULK_RETURN_IF_ERROR(PutLabels(database, table, id, labels));
    if (name.empty() || name == stored.name) return absl::OkStatus();
    return database.Execute(fmt::format("UPDATE {}s SET name = ? WHERE id = ?", table), {name, id});
  }

  absl::Status Delete(const std::string& id) const {
    SKULK_ASSIGN_OR_RETURN(
        const bool deleted,
        database.Change(fmt::format("DELETE FROM {}s WHERE id = ?", table), {id}));
    return deleted ? absl::OkStatus() : Missing(id);
  }

  sql::Database& database;
  const char* table;
  std::string_view columns;
  std::string_view verb;
};

Shelf LevelsIn(sql::Database& database) {
  return {database, "level", "details, definition", "submit"};
}

Shelf ModelsIn(sql::Database& database) {
  return {database, "model", "weights, history", "train or import"};
}

}  // namespace

Store::Store(std::unique_ptr<sql::Database> database) : database_(std::move(database)) {}
Store::~Store() = default;
bool Store::IsShared() const { return database_->IsShared(); }

absl::Status Store::Ping() { return database_->Execute("SELECT 1 FROM jobs LIMIT 1"); }

absl::Status Store::HoldLevel(const std::string& id) {
  SKULK_RETURN_IF_ERROR(LevelsIn(*database_).Lock(id));
  return GetLevel(id).status();
}

absl::StatusOr<bool> Store::AddLevel(const LevelRecord& level, const std::string& details,
                                     const std::string& definition) {
  return database_->InTransaction([&]() -> absl::StatusOr<bool> {
    SKULK_RETURN_IF_ERROR(LevelsIn(*database_).Lock(level.id));
    return LevelsIn(*database_).Add(level, details, definition);
  });
}

absl::Status Store::DescribeLevel(const std::string& id, const std::string& name,
                                  const Labels& labels) {
  return database_->Transact([&]() -> absl::Status {
    SKULK_RETURN_IF_ERROR(LevelsIn(*database_).Lock(id));
    return LevelsIn(*database_).Describe(id, name, labels);
  });
}

absl::StatusOr<LevelRecord> Store::GetLevel(const std::string& id) {
  return LevelsIn(*database_).Get(id);
}

absl::StatusOr<std::string> Store::GetLevelDetails(const std::string& id) {
  return LevelsIn(*database_).Read("details", id);
}

absl::StatusOr<std::string> Store::GetLevelDefinition(const std::string& id) {
  return LevelsIn(*database_).Read("definition", id);
}

absl::StatusOr<std::vector<LevelRecord>> Store::ListLevels(const ContentFilter& filter, Page page) {
  return LevelsIn(*database_).List(filter, page);
}

absl::StatusOr<std::vector<std::string>> Store::DeleteLevel(const std::string& id, bool with_jobs) {
  return database_->InTransaction([&]() -> absl::StatusOr<std::vector<std::string>> {
    SKULK_RETURN_IF_ERROR(HoldLevel(id));
    SKULK_ASSIGN_OR_RETURN(
        const int64_t pins,
        database_->QueryInteger("SELECT count(*) FROM pins WHERE level_id = ?", {id}));
    if (pins > 0) return FailedPrecondition("the level is pinned; unpin it first");
    SKULK_ASSIGN_OR_RETURN(
        std::vector<std::string> jobs,
        database_->QueryTexts("DELETE FROM jobs WHERE level_id = ? RETURNING id", {id}));
    if (!jobs.empty() && !with_jobs) {
      return FailedPrecondition(
          "the level is used by {} {}, such as {}; delete them first, or force this to take them "
          "too",
          jobs.size(), jobs.size() == 1 ? "analysis" : "analyses", jobs[0]);
    }
    SKULK_RETURN_IF_ERROR(LevelsIn(*database_).Delete(id));
    return jobs;
  });
}

absl::Status Store::PutPin(const PinRecord& pin, const std::set<std::string>& job_ids) {
  return database_->Transact([&]() -> absl::Status {
    SKULK_RETURN_IF_ERROR(HoldLevel(pin.level_id));
    SKULK_RETURN_IF_ERROR(DeletePin(pin.level_id).status());
    SKULK_RETURN_IF_ERROR(database_->Execute("INSERT INTO pins (level_id, warmth) VALUES (?, ?)",
                                             {pin.level_id, Blob{pin.warmth}}));
    for (const std::string& job : job_ids) {
      SKULK_RETURN_IF_ERROR(database_->Lock("job " + job));
      SKULK_RETURN_IF_ERROR(GetJob(job).status());
      SKULK_RETURN_IF_ERROR(database_->Execute(
          "INSERT INTO pinned_jobs (job_id, level_id) VALUES (?, ?)", {job, pin.level_id}));
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<bool> Store::DeletePin(const std::string& level_id) {
  return database_->Change("DELETE FROM pins WHERE level_id = ?", {level_id});
}

absl::StatusOr<std::vector<PinRecord>> Store::ListPins() {
  std::vector<PinRecord> pins;
  SKULK_RETURN_IF_ERROR(
      database_->Query("SELECT level_id, warmth FROM pins ORDER BY level_id", {},
                       [&](const Row& row) { pins.push_back({row.Bytes(0), row.Bytes(1)}); }));
  return pins;
}

absl::StatusOr<bool> Store::PutModel(const NewModel& model) {
  const Shelf models = ModelsIn(*database_);
  const ModelRecord& record = model.record;
  SKULK_RETURN_IF_ERROR(models.Lock(record.id));
  SKULK_ASSIGN_OR_RETURN(const bool added, models.Add(record, model.weights, model.history));
  if (added) return true;
  SKULK_RETURN_IF_ERROR(models.Describe(record.id, record.name, record.labels));
  if (model.history.empty()) return false;
  SKULK_ASSIGN_OR_RETURN(
      const bool is_first,
      database_->Change(
          "UPDATE model_contents SET history = ? WHERE id = ? AND length(history) = 0",
          {Blob{model.history}, record.id}));
  if (is_first) {
    SKULK_RETURN_IF_ERROR(database_->Execute("UPDATE models SET summary = ? WHERE id = ?",
                                             {Blob{record.summary}, record.id}));
  }
  return false;
}

absl::StatusOr<bool> Store::AddModel(const NewModel& model) {
  return database_->InTransaction([&] { return PutModel(model); });
}

absl::StatusOr<ModelRecord> Store::GetModel(const std::string& id) {
  return ModelsIn(*database_).Get(id);
}

absl::StatusOr<std::string> Store::GetModelWeights(const std::string& id) {
  return ModelsIn(*database_).Read("weights", id);
}

absl::StatusOr<std::string> Store::GetModelHistory(const std::string& id) {
  return ModelsIn(*database_).Read("history", id);
}

absl::StatusOr<std::vector<ModelRecord>> Store::ListModels(const ContentFilter& filter, Page page) {
  return ModelsIn(*database_).List(filter, page);
}

absl::StatusOr<int64_t> Store::CountModels() {
  return database_->QueryInteger("SELECT count(*) FROM models");
}

absl::Status Store::DeleteModel(const std::string& id) {
  return database_->Transact([&]() -> absl::Status {
    SKULK_RETURN_IF_ERROR(ModelsIn(*database_).Lock(id));
    return ModelsIn(*database_).Delete(id);
  });
}

absl::StatusOr<std::set<std::string>> Store::FindGone(std::set<std::string> ids) {
  constexpr size_t kBatch = 200;
  const std::vector<std::string> asked(ids.begin(), ids.end());
  for (size_t first = 0; first < asked.size(); first += kBatch) {
    const auto batch = std::span(asked).subspan(first, std::min(kBatch, asked.size() - first));
    for (const char* table : {"levels", "models", "jobs"}) {
      SKULK_RETURN_IF_ERROR(database_->Query(
          fmt::format("SELECT id FROM {} WHERE id IN ({})", table, sql::Placeholders(batch.size())),
          {batch.begin(), batch.end()}, [&](const Row& row) { ids.erase(row.Bytes(0)); }));
    }
  }
  return ids;
}

}  // namespace skulk
