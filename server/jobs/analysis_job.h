// An analysis as a job: what goes into the store before it runs and after, and how to read it back.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>

#include "core/questions/inquiry.h"
#include "server/levels/level_library.h"
#include "server/store/store.h"
#include "skulk/v1/findings.pb.h"

namespace skulk {

inline constexpr const char* kAnalysisKind = "analysis";

struct PreparedAnalysis {
  SharedLevel level;
  AnalysisPlan plan;
};

absl::StatusOr<v1::AnalysisSpec> StoredSpec(Store& store, const std::string& job_id);

// Checks a spec against its level. An error's message begins with the request's field at fault.
absl::StatusOr<PreparedAnalysis> Prepare(LevelLibrary& levels, const std::string& level_id,
                                         const v1::AnalysisSpec& given, const Budgets& budgets,
                                         const Context& context);

// The same for a stored job, which was within the budgets when it was accepted.
absl::StatusOr<PreparedAnalysis> Prepare(LevelLibrary& levels, Store& store, const JobRecord& job,
                                         const Context& context);

// Checks the spec's questions too. Reading a result needs none of this.
absl::StatusOr<Inquiry> PrepareQuestions(const PreparedAnalysis& prepared,
                                         const v1::AnalysisSpec& given, const Budgets& budgets,
                                         const Context& context);

absl::StatusOr<JobOutput> RunAnalysisJob(const JobRecord& job, const v1::AnalysisSpec& spec,
                                         const PreparedAnalysis& prepared,
                                         const TableSource& tables, const Context& context);

// An error unless it has succeeded.
absl::StatusOr<JobRecord> SucceededJob(Store& store, const std::string& id);

// The results of an analysis that has succeeded, read from the store a part at a time.
class StoredAnalysis {
 public:
  static absl::StatusOr<StoredAnalysis> Open(Store& store, const std::string& id);

  Store& store() const { return *store_; }
  const JobRecord& job() const { return job_; }
  const v1::AnalysisResult& summary() const { return summary_; }

  // Unspecified is optimal if the analysis has that, and otherwise its first strategy.
  absl::StatusOr<const v1::Outcome*> OutcomeOf(v1::Strategy strategy) const;

  absl::Status ReadResult(absl::FunctionRef<absl::Status(v1::AnalysisResult piece)> visit) const;

  // Serialised.
  absl::StatusOr<std::string> ReadFindings() const;

  using SurvivalVisitor =
      absl::FunctionRef<absl::Status(int64_t first_index, std::span<const uint32_t> survival)>;
  absl::Status ReadSurvival(v1::Strategy strategy, SurvivalVisitor visit) const;
  absl::StatusOr<std::vector<uint32_t>> SurvivalPart(v1::Strategy strategy, int64_t part) const;
  absl::StatusOr<uint32_t> SurvivalAt(v1::Strategy strategy, int64_t index) const;

 private:
  StoredAnalysis(Store& store, JobRecord job, v1::AnalysisResult summary)
      : store_(&store), job_(std::move(job)), summary_(std::move(summary)) {}

  Store* store_;
  JobRecord job_;
  v1::AnalysisResult summary_;
};

}  // namespace skulk
