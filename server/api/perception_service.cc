#include "core/base/numbers.h"
#include "server/api/content_calls.h"
#include "server/api/image_style.h"
#include "server/api/job_calls.h"
#include "server/api/services.h"
#include "server/convert/training.h"
#include "server/jobs/training_job.h"
#include "server/models/onnx_file.h"
#include "server/models/stored_model.h"
#include "server/report/model_plots.h"
#include "server/store/packing.h"
#include "server/telemetry/log.h"
#include "skulk/v1/perception.grpc.pb.h"

namespace skulk {
namespace {

constexpr int kExamplesPerMessage = 16'384;

class PerceptionService final : public v1::PerceptionService::Service {
 public:
  explicit PerceptionService(const Backend& backend)
      : backend_(backend), jobs_(backend, kTrainingKind) {}

  grpc::Status SimulateExamples(grpc::ServerContext* call,
                                const v1::SimulateExamplesRequest* request,
                                grpc::ServerWriter<v1::SimulateExamplesResponse>* writer) override {
    return backend_.gate.Serve(call, kAnalyse,
                               [&] { return Simulate(*request, ContextOf(call), *writer); });
  }

  grpc::Status CreateTraining(grpc::ServerContext* call, const v1::CreateTrainingRequest* request,
                              v1::CreateTrainingResponse* response) override {
    return backend_.gate.Serve(call, kAnalyse, [&](Ticket& ticket) {
      return Describe(jobs_.Create(*request, ticket.grant(), [&] { return OrderFor(*request); }),
                      response->mutable_training());
    });
  }

  grpc::Status GetTraining(grpc::ServerContext* call, const v1::GetTrainingRequest* request,
                           v1::GetTrainingResponse* response) override {
    return backend_.gate.Serve(call, kAnalyse, [&] {
      return Describe(jobs_.Get(request->id()), response->mutable_training());
    });
  }

  grpc::Status ListTrainings(grpc::ServerContext* call, const v1::ListTrainingsRequest* request,
                             v1::ListTrainingsResponse* response) override {
    return backend_.gate.Serve(call, kAnalyse, [&]() -> absl::Status {
      SKULK_ASSIGN_OR_RETURN(const auto jobs, jobs_.List(*request, "", response));
      for (const JobRecord& job : jobs)
        SKULK_RETURN_IF_ERROR(Describe(job, response->add_trainings()));
      return absl::OkStatus();
    });
  }

  grpc::Status WatchTraining(grpc::ServerContext* call, const v1::WatchTrainingRequest* request,
                             grpc::ServerWriter<v1::WatchTrainingResponse>* writer) override {
    return backend_.gate.Serve(call, kWatch, [&] {
      return jobs_.Watch(*call, request->id(), *writer,
                         &v1::WatchTrainingResponse::mutable_training,
                         std::bind_front(&PerceptionService::Describe, this));
    });
  }

  grpc::Status CancelTraining(grpc::ServerContext* call, const v1::CancelTrainingRequest* request,
                              v1::CancelTrainingResponse* response) override {
    return backend_.gate.Serve(call, kAnalyse, [&](Ticket& ticket) {
      return Describe(jobs_.Cancel(request->id(), ticket.grant()), response->mutable_training());
    });
  }

  grpc::Status DeleteTraining(grpc::ServerContext* call, const v1::DeleteTrainingRequest* request,
                              v1::DeleteTrainingResponse* /*response*/) override {
    return backend_.gate.Serve(call, kAnalyse, [&](Ticket& ticket) {
      return jobs_.Delete(request->id(), ticket.grant()).status();
    });
  }

  grpc::Status ImportModel(grpc::ServerContext* call, const v1::ImportModelRequest* request,
                           v1::ImportModelResponse* response) override {
    return backend_.gate.Serve(call, kAnalyse, [&] { return Import(*request, response); });
  }

  grpc::Status GetModel(grpc::ServerContext* call, const v1::GetModelRequest* request,
                        v1::GetModelResponse* response) override {
    return backend_.gate.Serve(call, kAnyScope,
                               [&] { return Within("id: ", ReadModel(request->id(), response)); });
  }

  grpc::Status ListModels(grpc::ServerContext* call, const v1::ListModelsRequest* request,
                          v1::ListModelsResponse* response) override {
    return backend_.gate.Serve(call, kAnyScope, [&] {
      return ListContents(backend_.store, &Store::ListModels, *request, response,
                          response->mutable_models());
    });
  }

  grpc::Status DeleteModel(grpc::ServerContext* call, const v1::DeleteModelRequest* request,
                           v1::DeleteModelResponse* /*response*/) override {
    return backend_.gate.Serve(
        call, kAdmin, [&] { return Within("id: ", backend_.models.Delete(request->id())); });
  }

  grpc::Status ExportModel(grpc::ServerContext* call, const v1::ExportModelRequest* request,
                           v1::ExportModelResponse* response) override {
    return backend_.gate.Serve(call, kAnyScope, [&]() -> absl::Status {
      SKULK_ASSIGN_OR_RETURN(const SharedNetwork network, Open(request->id()));
      response->set_onnx(WriteOnnx(*network));
      return absl::OkStatus();
    });
  }

  grpc::Status EvaluateModel(grpc::ServerContext* call, const v1::EvaluateModelRequest* request,
                             v1::EvaluateModelResponse* response) override {
    return backend_.gate.Serve(call, kAnyScope, [&]() -> absl::Status {
      SKULK_ASSIGN_OR_RETURN(const std::vector<Cues> cues, FromProto(request->cues()));
      SKULK_ASSIGN_OR_RETURN(const SharedNetwork network, Open(request->id()));
      for (const double rate : network->RatesOf(cues)) response->add_rates(rate);
      return absl::OkStatus();
    });
  }

  grpc::Status ScoreModel(grpc::ServerContext* call, const v1::ScoreModelRequest* request,
                          v1::ScoreModelResponse* response) override {
    return backend_.gate.Serve(call, kAnalyse, [&]() -> absl::Status {
      SKULK_ASSIGN_OR_RETURN(const std::vector<Example> examples, FromProto(request->examples()));
      SKULK_ASSIGN_OR_RETURN(const SharedNetwork network, Open(request->id()));
      const auto rate = [&](const Context& inner) { return RatesFor(*network, examples, inner); };
      SKULK_ASSIGN_OR_RETURN(
          const std::vector<double> rates,
          MakeNow(backend_, "score", sizeof(double) * examples.size(), ContextOf(call), rate));
      *response->mutable_score() = ToProto(ScoreOf(examples, rates));
      return absl::OkStatus();
    });
  }

  grpc::Status RenderModel(grpc::ServerContext* call, const v1::RenderModelRequest* request,
                           grpc::ServerWriter<v1::RenderModelResponse>* writer) override {
    return backend_.gate.Serve(
        call, kAnalyse, [&] { return SendChunks(Render(*request, ContextOf(call)), writer); });
  }

 private:
  absl::Status Simulate(const v1::SimulateExamplesRequest& request, const Context& context,
                        grpc::ServerWriter<v1::SimulateExamplesResponse>& writer) {
    SKULK_ASSIGN_OR_RETURN(const SimulatedPlay play, FromProto(request));
    const absl::StatusOr<SharedLevel> level = backend_.levels.Open(request.level_id(), context);
    SKULK_RETURN_IF_ERROR(Within("level_id: ", level.status()));
    const auto simulate = [&](const Context& inner) {
      return skulk::SimulateExamples((*level)->sight, play, inner);
    };
    SKULK_ASSIGN_OR_RETURN(
        const std::vector<Example> examples,
        MakeNow(backend_, "examples", sizeof(Example) * play.episodes * play.steps, context,
                simulate));
    v1::SimulateExamplesResponse piece;
    for (const Example& example : examples) {
      ToProto(example, piece.add_examples());
      if (piece.examples_size() == kExamplesPerMessage || &example == &examples.back()) {
        SKULK_RETURN_IF_ERROR(Delivered(writer.Write(std::exchange(piece, {}))));
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<JobCalls::Order> OrderFor(const v1::CreateTrainingRequest& request) const {
    SKULK_RETURN_IF_ERROR(CheckLength("name", request.name()));
    SKULK_ASSIGN_OR_RETURN(const TrainingPlan plan, PlanOf(request));
    JobCalls::Order order = {.spec = request.SerializeAsString()};
    order.memory_bytes = TrainingBytes(plan, std::ssize(order.spec));
    if (order.memory_bytes <= backend_.budgets.job_memory) return order;
    return TooLarge(
        "examples: learning them needs about {} MiB; give fewer, or raise --job-memory-mib from {}",
        order.memory_bytes >> 20, backend_.budgets.job_memory >> 20);
  }

  absl::Status Describe(const absl::StatusOr<JobRecord>& job, v1::Training* out) {
    SKULK_RETURN_IF_ERROR(job.status());
    SKULK_ASSIGN_OR_RETURN(*out, ParseStored<v1::Training>(job->summary));
    jobs_.Describe(*job, out);
    return absl::OkStatus();
  }

  absl::Status Import(const v1::ImportModelRequest& request, v1::ImportModelResponse* response) {
    SKULK_RETURN_IF_ERROR(CheckLength("name", request.name()));
    SKULK_ASSIGN_OR_RETURN(const Labels labels, CheckedLabels(request.labels()));
    const absl::StatusOr<Network> network = ReadOnnx(request.onnx());
    SKULK_RETURN_IF_ERROR(Within("onnx: ", network.status()));
    const NewModel model = ToStore(*network, request.name(), labels, nullptr);
    SKULK_ASSIGN_OR_RETURN(const bool created, backend_.store.AddModel(model));
    if (created) Log(Severity::kInfo, "model_imported", {{"model_id", model.record.id}});
    response->set_created(created);
    const absl::StatusOr<ModelRecord> stored = backend_.store.GetModel(model.record.id);
    if (stored.ok()) return DescribeContent(*stored, response->mutable_model());
    if (!absl::IsNotFound(stored.status())) return stored.status();
    return absl::AbortedError(
        "the model was stored, and at once deleted by another call; import it again");
  }

  absl::Status ReadModel(const std::string& id, v1::GetModelResponse* out) {
    SKULK_ASSIGN_OR_RETURN(const ModelRecord model, backend_.store.GetModel(id));
    SKULK_ASSIGN_OR_RETURN(auto history, StoredHistory(backend_.store, id));
    if (history) *out->mutable_history() = *std::move(history);
    return DescribeContent(model, out->mutable_model());
  }

  absl::StatusOr<SharedNetwork> Open(const std::string& id) {
    absl::StatusOr<SharedNetwork> network = backend_.models.Open(id);
    SKULK_RETURN_IF_ERROR(Within("id: ", network.status()));
    return network;
  }

  absl::StatusOr<std::string> Render(const v1::RenderModelRequest& request,
                                     const Context& context) {
    SKULK_ASSIGN_OR_RETURN(const ImageStyle style, StyleOf(request));
    if (!v1::ModelPlot_IsValid(request.plot())) return UnknownValue("plot", request.plot());
    SKULK_ASSIGN_OR_RETURN(const SharedNetwork network, Open(request.id()));
    ModelPlots plots = {.network = *network, .plot = request.plot()};
    if (request.has_distance()) plots.distance = request.distance();
    SKULK_RETURN_IF_ERROR(CheckShare("distance", plots.distance));
    if (!request.id().empty())
      SKULK_RETURN_IF_ERROR(Within("id: ", ReadModel(request.id(), &plots.stored)));
    return MakeNow(backend_, "picture", ModelPlotBytes(style), context,
                   [&](const Context& /*inner*/) { return DrawModelPlots(plots, style); });
  }

  Backend backend_;
  JobCalls jobs_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakePerceptionService(const Backend& backend) {
  return std::make_unique<PerceptionService>(backend);
}

}  // namespace skulk
