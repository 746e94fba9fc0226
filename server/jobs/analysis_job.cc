#include "server/jobs/analysis_job.h"

#include "core/base/status.h"
#include "server/convert/analysis.h"
#include "server/convert/questions.h"
#include "server/jobs/crowd_artifacts.h"
#include "server/jobs/job_lookup.h"
#include "server/jobs/map_artifacts.h"
#include "server/jobs/planes.h"

namespace skulk {
namespace {

// These are the stored format: a part of "curves" is an AnalysisResult with only its lists.
constexpr int64_t kStepsPerPart = 32'768;
constexpr const char* kCurves = "curves";
constexpr const char* kFindings = "findings";

std::string SurvivalArtifact(v1::Strategy strategy) { return "survival/" + NameOf(strategy); }

template <typename Value>
std::span<const Value> PartOf(const std::vector<Value>& values, int64_t first, int64_t size) {
  return std::span(values).subspan(first, std::min(size, std::ssize(values) - first));
}

std::vector<std::string> PackCurves(const AnalysisResult& result, const Grid& grid) {
  std::vector<std::string> parts;
  for (int64_t first = 0; first < std::ssize(result.hidden_cells); first += kStepsPerPart) {
    v1::AnalysisResult part;
    part.set_first_step(first);
    for (const int64_t cells : PartOf(result.hidden_cells, first, kStepsPerPart)) {
      part.add_hidden_area(AreaOf(cells, grid));
    }
    for (const Outcome& outcome : result.outcomes) {
      const auto survivors = PartOf(outcome.survivors, first, kStepsPerPart);
      part.add_outcomes()->mutable_survivors()->Add(survivors.begin(), survivors.end());
    }
    for (const CrowdOutcome& crowd : result.crowds.crowds) {
      const auto survivors = PartOf(crowd.survivors, first, kStepsPerPart);
      part.add_crowds()->mutable_survivors()->Add(survivors.begin(), survivors.end());
    }
    parts.push_back(Pack(part.SerializeAsString()));
  }
  return parts;
}

}  // namespace

absl::StatusOr<v1::AnalysisSpec> StoredSpec(Store& store, const std::string& job_id) {
  return ParseStored<v1::AnalysisSpec>(Unpack(store.GetJobSpec(job_id)));
}

absl::StatusOr<PreparedAnalysis> Prepare(LevelLibrary& levels, const std::string& level_id,
                                         const v1::AnalysisSpec& given, const Budgets& budgets,
                                         const Context& context) {
  const absl::StatusOr<AnalysisSpec> spec = FromProto(given);
  SKULK_RETURN_IF_ERROR(Within("spec.", spec.status()));
  absl::StatusOr<SharedLevel> level = levels.Open(level_id, context);
  SKULK_RETURN_IF_ERROR(Within("level_id: ", level.status()));
  absl::StatusOr<AnalysisPlan> plan = PlanAnalysis(*(*level)->level, *spec, budgets, context);
  SKULK_RETURN_IF_ERROR(Within("spec.", plan.status()));
  return PreparedAnalysis{*std::move(level), *std::move(plan)};
}

absl::StatusOr<PreparedAnalysis> Prepare(LevelLibrary& levels, Store& store, const JobRecord& job,
                                         const Context& context) {
  SKULK_ASSIGN_OR_RETURN(const auto spec, StoredSpec(store, job.id));
  return Prepare(levels, job.level_id, spec, Budgets::Unlimited(), context);
}

absl::StatusOr<Inquiry> PrepareQuestions(const PreparedAnalysis& prepared,
                                         const v1::AnalysisSpec& given, const Budgets& budgets,
                                         const Context& context) {
  const auto plan = [&]() -> absl::StatusOr<Inquiry> {
    SKULK_ASSIGN_OR_RETURN(const Questions questions, QuestionsOf(given));
    SKULK_ASSIGN_OR_RETURN(const Scenario scenario, FromProto(given.scenario()));
    return PlanInquiry(questions, scenario, prepared.plan, budgets, context);
  };
  absl::StatusOr<Inquiry> inquiry = plan();
  SKULK_RETURN_IF_ERROR(Within("spec.", inquiry.status()));
  return inquiry;
}

absl::StatusOr<JobOutput> RunAnalysisJob(const JobRecord& job, const v1::AnalysisSpec& spec,
                                         const PreparedAnalysis& prepared,
                                         const TableSource& tables, const Context& context) {
  const SightMap& map = prepared.level->sight;
  const AnalysisPlan& plan = prepared.plan;
  SKULK_ASSIGN_OR_RETURN(const Inquiry inquiry,
                         PrepareQuestions(prepared, spec, Budgets::Unlimited(), context));
  const int64_t own_stages = StagesOf({&plan, 1});
  Stages stages(context, own_stages + inquiry.StageCount());
  // The questions come first, for they leave less in memory.
  SKULK_ASSIGN_OR_RETURN(const Findings findings,
                         Answer(map, plan, inquiry, tables, stages.Next(inquiry.StageCount())));
  SKULK_ASSIGN_OR_RETURN(const AnalysisResult result,
                         RunAnalysis(map, plan, tables, stages.Next(own_stages)));

  v1::AnalysisResult summary = SummaryOf(plan, result);
  summary.set_analysis_id(job.id);
  summary.set_level_id(job.level_id);
  JobOutput output;
  output.artifacts[kFindings] = {Pack(ToProto(findings, plan, inquiry).SerializeAsString())};
  output.artifacts[kCurves] = PackCurves(result, plan.grid);
  for (int i = 0; i < summary.outcomes_size(); ++i) {
    output.artifacts[SurvivalArtifact(summary.outcomes(i).strategy())] =
        PackPlane<uint32_t>(result.outcomes[i].survival);
  }
  PackCrowds(result.crowds, output);
  PackMaps(plan, result, findings, summary, output);
  output.summary = summary.SerializeAsString();
  return output;
}

absl::StatusOr<JobRecord> SucceededJob(Store& store, const std::string& id) {
  SKULK_ASSIGN_OR_RETURN(JobRecord job, JobOfKind(store, kAnalysisKind, id));
  if (job.state == JobState::kSucceeded) return job;
  return FailedPrecondition("the analysis has no result, for its state is {}; {}",
                            NameOf(job.state),
                            HasEnded(job.state) ? "create it again" : "watch it until it ends");
}

absl::StatusOr<StoredAnalysis> StoredAnalysis::Open(Store& store, const std::string& id) {
  absl::StatusOr<JobRecord> job = SucceededJob(store, id);
  SKULK_RETURN_IF_ERROR(Within("id: ", job.status()));
  SKULK_ASSIGN_OR_RETURN(auto summary, ParseStored<v1::AnalysisResult>(job->summary));
  return StoredAnalysis(store, *std::move(job), std::move(summary));
}

absl::StatusOr<const v1::Outcome*> StoredAnalysis::OutcomeOf(v1::Strategy strategy) const {
  const bool is_default = strategy == v1::STRATEGY_UNSPECIFIED;
  for (const v1::Outcome& outcome : summary_.outcomes()) {
    if (outcome.strategy() == (is_default ? v1::STRATEGY_OPTIMAL : strategy)) return &outcome;
  }
  if (is_default) return &summary_.outcomes(0);
  return InvalidArgument("strategy: the analysis did not run {}; create one that does",
                         Quoted(NameOf(strategy)));
}

absl::Status StoredAnalysis::ReadResult(
    absl::FunctionRef<absl::Status(v1::AnalysisResult)> visit) const {
  for (int part = 0; part * kStepsPerPart < summary_.steps(); ++part) {
    SKULK_ASSIGN_OR_RETURN(auto lists, ParseStored<v1::AnalysisResult>(
                                           Unpack(store_->GetArtifact(job_.id, kCurves, part))));
    v1::AnalysisResult piece = summary_;
    piece.set_first_step(lists.first_step());
    piece.mutable_hidden_area()->Swap(lists.mutable_hidden_area());
    for (int i = 0; i < piece.outcomes_size(); ++i) {
      piece.mutable_outcomes(i)->MergeFrom(lists.outcomes(i));
    }
    for (int i = 0; i < piece.crowds_size(); ++i)
      piece.mutable_crowds(i)->MergeFrom(lists.crowds(i));
    SKULK_RETURN_IF_ERROR(visit(std::move(piece)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> StoredAnalysis::ReadFindings() const {
  const absl::StatusOr<std::string> packed = store_->GetArtifact(job_.id, kFindings, 0);
  if (absl::IsNotFound(packed.status())) return "";
  return Unpack(packed);
}

absl::StatusOr<std::vector<uint32_t>> StoredAnalysis::SurvivalPart(v1::Strategy strategy,
                                                                   int64_t part) const {
  return UnpackPlane<uint32_t>(
      store_->GetArtifact(job_.id, SurvivalArtifact(strategy), static_cast<int>(part)));
}

absl::Status StoredAnalysis::ReadSurvival(v1::Strategy strategy, SurvivalVisitor visit) const {
  for (int64_t first = 0; first < FromProto(summary_.grid()).Size(); first += kPlacesPerPart) {
    SKULK_ASSIGN_OR_RETURN(const auto values, SurvivalPart(strategy, first / kPlacesPerPart));
    SKULK_RETURN_IF_ERROR(visit(first, values));
  }
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> StoredAnalysis::SurvivalAt(v1::Strategy strategy, int64_t index) const {
  SKULK_ASSIGN_OR_RETURN(const auto values, SurvivalPart(strategy, index / kPlacesPerPart));
  return values[index % kPlacesPerPart];
}

}  // namespace skulk
