#include "clients/cli/pipeline/investigator.h"

#include "clients/cli/arguments.h"
#include "clients/cli/files.h"
#include "clients/cli/level_source.h"
#include "core/base/sha256.h"
#include "core/base/status.h"
#include "server/api/canonical.h"
#include "skulk/storage/v1/cached_analysis.pb.h"

namespace skulk::cli {

std::string Investigator::KeyOf(const Order& order) const {
  return Sha256(fmt::format("analysis {} {} {}", engine_version_, order.level_id,
                            CanonicalBytes(order.spec)));
}

const absl::StatusOr<LevelFacts>& Investigator::Learn(const std::string& name,
                                                      const LevelSource& level) {
  const auto [facts, is_new] = levels_.try_emplace(name);
  if (is_new) {
    facts->second = FactsOf(level, client_, cache_, engine_version_,
                            [&](const std::string& id) { open_levels_.insert(id); });
  }
  return facts->second;
}

const absl::StatusOr<std::string>& Investigator::JobFor(const Order& order) {
  const auto start = [&]() -> absl::StatusOr<std::string> {
    if (!open_levels_.contains(order.level_id)) {
      SKULK_ASSIGN_OR_RETURN(const ImportedLevel imported, ImportFrom(order.level));
      const absl::StatusOr<OpenLevel> level = Submit(client_, imported.file);
      SKULK_RETURN_IF_ERROR(Within(order.level.path + ": ", level.status()));
      open_levels_.insert(level->level.id());
    }
    v1::CreateAnalysisRequest request;
    request.set_level_id(order.level_id);
    request.set_priority(priority_);
    *request.mutable_spec() = order.spec;
    request.mutable_labels()->insert(order.labels.begin(), order.labels.end());
    return batch_.Start(request);
  };
  const auto [job, is_new] = jobs_.try_emplace(KeyOf(order));
  if (is_new) job->second = start();
  return job->second;
}

void Investigator::Place(const Order& order) {
  const std::string key = KeyOf(order);
  if (known_.contains(key) || jobs_.contains(key)) return;
  storage::v1::CachedAnalysis cached;
  if (const auto bytes = cache_.Get(key); bytes && cached.ParseFromString(*bytes)) {
    known_[key] = {cached.result(), cached.findings()};
    ++cache_hits_;
  } else {
    JobFor(order).IgnoreError();
  }
}

absl::StatusOr<Answers> Investigator::Collect(const Order& order) {
  const std::string key = KeyOf(order);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  SKULK_ASSIGN_OR_RETURN(const std::string id, JobFor(order));
  SKULK_RETURN_IF_ERROR(batch_.Await(id));
  storage::v1::CachedAnalysis cached;
  SKULK_ASSIGN_OR_RETURN(const v1::GetAnalysisResponse job, client_.GetAnalysis(id));
  *cached.mutable_result() = job.analysis().summary();
  cached.mutable_result()->clear_analysis_id();
  SKULK_ASSIGN_OR_RETURN(*cached.mutable_findings(), client_.ReadFindings(id));
  // A server can be upgraded while a job waits.
  if (cached.result().engine_version() == engine_version_) cache_.Put(key, CanonicalBytes(cached));
  return known_[key] = {cached.result(), cached.findings()};
}

absl::StatusOr<std::string> Investigator::ReportOn(const Order& order, const std::string& title) {
  // A page shows what the level's id leaves out, such as its name.
  SKULK_ASSIGN_OR_RETURN(const std::string file, ReadFile(order.level.path));
  const std::string key = Sha256(fmt::format("page {} {} {}", KeyOf(order), Sha256(file), title));
  if (std::optional<std::string> page = cache_.Get(key)) return *std::move(page);
  v1::RenderReportRequest request;
  SKULK_ASSIGN_OR_RETURN(*request.mutable_id(), JobFor(order));
  SKULK_RETURN_IF_ERROR(batch_.Await(request.id()));
  request.set_title(title);
  SKULK_ASSIGN_OR_RETURN(std::string page, client_.RenderReport(request));
  cache_.Put(key, page);
  return page;
}

int Investigator::jobs_started() const {
  return static_cast<int>(
      std::ranges::count_if(jobs_, [](const auto& job) { return job.second.ok(); }));
}

}  // namespace skulk::cli
