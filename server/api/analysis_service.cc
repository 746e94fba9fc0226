#include "core/base/engine_version.h"
#include "core/base/sha256.h"
#include "server/api/analysis_results.h"
#include "server/api/calls.h"
#include "server/api/canonical.h"
#include "server/api/services.h"
#include "server/convert/enums.h"
#include "server/jobs/analysis_job.h"
#include "server/jobs/random_id.h"
#include "server/store/packing.h"
#include "server/telemetry/log.h"
#include "skulk/v1/analysis.grpc.pb.h"

namespace skulk {
namespace {

static_assert(static_cast<int>(JobState::kCancelled) == v1::JOB_STATE_CANCELLED);

// How often a watcher hears of progress. It hears of a new state at once.
constexpr std::chrono::milliseconds kWatchInterval(100);

class AnalysisService final : public v1::AnalysisService::Service {
 public:
  explicit AnalysisService(const Backend& backend) : backend_(backend) {}

  grpc::Status CreateAnalysis(grpc::ServerContext* call, const v1::CreateAnalysisRequest* request,
                              v1::CreateAnalysisResponse* response) override {
    return Handle([&]() -> absl::Status {
      SKULK_RETURN_IF_ERROR(CheckLength("request_id", request->request_id()));
      const std::string hash = Sha256(CanonicalBytes(*request));
      SKULK_ASSIGN_OR_RETURN(const JobRecord job, FindOrCreate(*request, hash, ContextOf(call)));
      if (job.request_hash != hash) {
        return Error(absl::StatusCode::kAlreadyExists,
                     "request_id: {} made analysis {} from a different request; use a new id",
                     Quoted(request->request_id()), job.id);
      }
      return Describe(job, response->mutable_analysis());
    });
  }

  grpc::Status GetAnalysis(grpc::ServerContext* /*call*/, const v1::GetAnalysisRequest* request,
                           v1::GetAnalysisResponse* response) override {
    return Handle([&]() -> absl::Status {
      SKULK_RETURN_IF_ERROR(Describe(request->id(), response->mutable_analysis()));
      SKULK_ASSIGN_OR_RETURN(const std::string spec,
                             Unpack(backend_.store.GetJobSpec(request->id())));
      if (spec.size() > kChunkBytes) return absl::OkStatus();
      SKULK_ASSIGN_OR_RETURN(*response->mutable_spec(), ParseStored<v1::AnalysisSpec>(spec));
      return absl::OkStatus();
    });
  }

  grpc::Status ListAnalyses(grpc::ServerContext* /*call*/, const v1::ListAnalysesRequest* request,
                            v1::ListAnalysesResponse* response) override {
    return Handle([&]() -> absl::Status {
      SKULK_ASSIGN_OR_RETURN(const Page page, PageOf(request->page_size(), request->page_token()));
      JobFilter filter{.level_id = request->level_id()};
      SKULK_ASSIGN_OR_RETURN(filter.labels, CheckedLabels(request->labels()));
      if (!v1::JobState_IsValid(request->state())) {
        return UnknownValue("state", request->state());
      }
      if (request->state() != v1::JOB_STATE_UNSPECIFIED) {
        filter.state = static_cast<JobState>(request->state());
      }
      SKULK_ASSIGN_OR_RETURN(std::vector<JobRecord> jobs, backend_.store.ListJobs(filter, page));
      response->set_next_page_token(EndPage(page, jobs));
      for (const JobRecord& job : jobs)
        SKULK_RETURN_IF_ERROR(Describe(job, response->add_analyses()));
      return absl::OkStatus();
    });
  }

  grpc::Status WatchAnalysis(grpc::ServerContext* call, const v1::WatchAnalysisRequest* request,
                             grpc::ServerWriter<v1::WatchAnalysisResponse>* writer) override {
    return Handle([&]() -> absl::Status {
      for (v1::Analysis sent; !call->IsCancelled();) {
        const uint64_t version = backend_.pool.Version();
        v1::WatchAnalysisResponse response;
        v1::Analysis& now = *response.mutable_analysis();
        SKULK_RETURN_IF_ERROR(Describe(request->id(), &now));
        // A job can end between the reading of its state and of its progress.
        const bool is_same_state = now.state() == sent.state() && now.attempts() == sent.attempts();
        if (!is_same_state || now.progress() > sent.progress()) {
          SKULK_RETURN_IF_ERROR(Delivered(writer->Write(response)));
          sent = now;
        }
        if (now.has_end_time()) return absl::OkStatus();
        if (backend_.pool.IsStopping()) {
          return absl::UnavailableError("the server is stopping; watch again once it is back");
        }
        backend_.pool.AwaitChange(version, kWatchInterval);
      }
      return Delivered(false);
    });
  }

  grpc::Status CancelAnalysis(grpc::ServerContext* /*call*/,
                              const v1::CancelAnalysisRequest* request,
                              v1::CancelAnalysisResponse* response) override {
    return Handle([&]() -> absl::Status {
      const absl::StatusOr<bool> cancelled = backend_.store.CancelJob(request->id());
      SKULK_RETURN_IF_ERROR(Within("id: ", cancelled.status()));
      if (*cancelled) {
        backend_.pool.Interrupt(request->id());
        backend_.metrics.RecordJobEnd(kAnalysisKind, JobState::kCancelled);
        Log(Severity::kInfo, "job_ended",
            {{"job_id", request->id()}, {"state", NameOf(JobState::kCancelled)}});
      }
      return Describe(request->id(), response->mutable_analysis());
    });
  }

  grpc::Status DeleteAnalysis(grpc::ServerContext* /*call*/,
                              const v1::DeleteAnalysisRequest* request,
                              v1::DeleteAnalysisResponse* /*response*/) override {
    return Handle([&]() -> absl::Status {
      const absl::StatusOr<JobRecord> job = backend_.store.GetJob(request->id());
      SKULK_RETURN_IF_ERROR(Within("id: ", job.status()));
      SKULK_RETURN_IF_ERROR(Within("id: ", backend_.store.DeleteJob(request->id())));
      backend_.workshop.ForgetAnalysis(job->level_id, job->id);
      backend_.pool.Interrupt(request->id());
      Log(Severity::kInfo, "job_deleted", {{"job_id", request->id()}});
      return absl::OkStatus();
    });
  }

  grpc::Status DownloadSpec(grpc::ServerContext* /*call*/, const v1::DownloadSpecRequest* request,
                            grpc::ServerWriter<v1::DownloadSpecResponse>* writer) override {
    return Handle([&] {
      return Within("id: ", SendChunks(Unpack(backend_.store.GetJobSpec(request->id())), writer));
    });
  }

  grpc::Status GetEngine(grpc::ServerContext* /*call*/, const v1::GetEngineRequest* /*request*/,
                         v1::GetEngineResponse* response) override {
    response->set_engine_version(std::string(EngineVersion()));
    return grpc::Status::OK;
  }

  grpc::Status ReadResult(grpc::ServerContext* /*call*/, const v1::ReadResultRequest* request,
                          grpc::ServerWriter<v1::ReadResultResponse>* writer) override {
    return Handle([&] { return SendResult(backend_, *request, *writer); });
  }

  grpc::Status ReadSurvival(grpc::ServerContext* /*call*/, const v1::ReadSurvivalRequest* request,
                            grpc::ServerWriter<v1::ReadSurvivalResponse>* writer) override {
    return Handle([&] { return SendSurvival(backend_, *request, *writer); });
  }

  grpc::Status ReadFindings(grpc::ServerContext* /*call*/, const v1::ReadFindingsRequest* request,
                            grpc::ServerWriter<v1::ReadFindingsResponse>* writer) override {
    return Handle([&] { return SendFindings(backend_, *request, *writer); });
  }

  grpc::Status ReadMap(grpc::ServerContext* /*call*/, const v1::ReadMapRequest* request,
                       grpc::ServerWriter<v1::ReadMapResponse>* writer) override {
    return Handle([&] { return SendMap(backend_, *request, *writer); });
  }

  grpc::Status ReadPath(grpc::ServerContext* call, const v1::ReadPathRequest* request,
                        grpc::ServerWriter<v1::ReadPathResponse>* writer) override {
    return Handle([&] { return SendPath(backend_, *request, ContextOf(call), *writer); });
  }

  grpc::Status ReadCrowd(grpc::ServerContext* /*call*/, const v1::ReadCrowdRequest* request,
                         grpc::ServerWriter<v1::ReadCrowdResponse>* writer) override {
    return Handle([&] { return SendCrowd(backend_, *request, *writer); });
  }

  grpc::Status RenderHeatMap(grpc::ServerContext* call, const v1::RenderHeatMapRequest* request,
                             grpc::ServerWriter<v1::RenderHeatMapResponse>* writer) override {
    return Handle([&] { return SendHeatMap(backend_, *request, ContextOf(call), *writer); });
  }

 private:
  absl::StatusOr<JobRecord> FindOrCreate(const v1::CreateAnalysisRequest& request,
                                         const std::string& hash, const Context& context) {
    SKULK_ASSIGN_OR_RETURN(std::optional<JobRecord> earlier,
                           backend_.store.FindJobByRequest(request.request_id()));
    if (earlier) return *std::move(earlier);
    SKULK_ASSIGN_OR_RETURN(const Labels labels, CheckedLabels(request.labels()));
    SKULK_ASSIGN_OR_RETURN(
        const PreparedAnalysis prepared,
        Prepare(backend_.levels, request.level_id(), request.spec(), backend_.budgets, context));
    SKULK_ASSIGN_OR_RETURN(const Inquiry inquiry,
                           PrepareQuestions(prepared, request.spec(), backend_.budgets, context));
    const JobRecord wanted{.id = RandomId(),
                           .level_id = request.level_id(),
                           .kind = kAnalysisKind,
                           .labels = labels,
                           .memory_bytes = inquiry.bytes,
                           .request_id = request.request_id(),
                           .request_hash = hash};
    SKULK_ASSIGN_OR_RETURN(JobRecord job,
                           backend_.store.AddJob(wanted, Pack(request.spec().SerializeAsString())));
    if (job.id == wanted.id) {
      Log(Severity::kInfo, "job_queued", {{"job_id", job.id}, {"level_id", job.level_id}});
      backend_.pool.Notify();
    }
    return job;
  }

  absl::Status Describe(const std::string& id, v1::Analysis* out) {
    const absl::StatusOr<JobRecord> job = backend_.store.GetJob(id);
    SKULK_RETURN_IF_ERROR(Within("id: ", job.status()));
    return Describe(*job, out);
  }

  absl::Status Describe(const JobRecord& job, v1::Analysis* out) {
    out->set_id(job.id);
    out->set_level_id(job.level_id);
    out->mutable_labels()->insert(job.labels.begin(), job.labels.end());
    out->set_state(static_cast<v1::JobState>(job.state));
    out->set_attempts(job.attempts);
    ToProto(job.create_time, out->mutable_create_time());
    if (job.start_time) ToProto(*job.start_time, out->mutable_start_time());
    if (job.end_time) ToProto(*job.end_time, out->mutable_end_time());
    if (job.state == JobState::kRunning) out->set_progress(backend_.pool.ProgressOf(job.id));
    if (job.state == JobState::kFailed) {
      out->mutable_failure()->set_code(job.failure.raw_code());
      out->mutable_failure()->set_message(MessageOf(job.failure));
    }
    if (job.state == JobState::kSucceeded) {
      out->set_progress(1);
      SKULK_ASSIGN_OR_RETURN(*out->mutable_summary(), ParseStored<v1::AnalysisResult>(job.summary));
    }
    return absl::OkStatus();
  }

  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeAnalysisService(const Backend& backend) {
  return std::make_unique<AnalysisService>(backend);
}

}  // namespace skulk
