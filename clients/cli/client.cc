#include "clients/cli/client.h"

#include "clients/cli/calls.h"
#include "clients/cli/channel.h"
#include "clients/cli/files.h"
#include "core/base/status.h"
#include "server/api/chunks.h"
#include "server/convert/analysis.h"
#include "server/store/sqlite.h"
#include "skulk/v1/admin.grpc.pb.h"
#include "skulk/v1/analysis.grpc.pb.h"
#include "skulk/v1/level.grpc.pb.h"
#include "skulk/v1/match.grpc.pb.h"
#include "skulk/v1/perception.grpc.pb.h"
#include "skulk/v1/report.grpc.pb.h"
#include "skulk/v1/seeking.grpc.pb.h"
#include "skulk/v1/visibility.grpc.pb.h"

namespace skulk::cli {
namespace {

using Admin = v1::AdminService::Stub;
using Levels = v1::LevelService::Stub;
using Visibility = v1::VisibilityService::Stub;
using Matches = v1::MatchService::Stub;
using Analyses = v1::AnalysisService::Stub;
using Models = v1::PerceptionService::Stub;
using Reports = v1::ReportService::Stub;

template <typename Request>
Request WithId(const std::string& id) {
  Request request;
  request.set_id(id);
  return request;
}

template <typename Message>
absl::StatusOr<Message> Parsed(const absl::StatusOr<std::string>& bytes) {
  SKULK_RETURN_IF_ERROR(bytes.status());
  Message message;
  if (!message.ParseFromString(*bytes)) return absl::DataLossError("the server's reply is damaged");
  return message;
}

template <typename Response>
absl::StatusOr<v1::Training> TrainingIn(const absl::StatusOr<Response>& response) {
  SKULK_RETURN_IF_ERROR(response.status());
  return response->training();
}

}  // namespace

absl::Status CheckStoreExists(const ConnectionOptions& connection) {
  const std::string& store = connection.store;
  const bool is_file =
      connection.server.empty() && !store.empty() && store != kInMemoryStore && !IsUrl(store);
  if (!is_file || FileExists(store)) return absl::OkStatus();
  return NotFound("{}: there is no such store; check --store or SKULK_STORE", store);
}

absl::StatusOr<Client> Client::Connect(const ConnectionOptions& connection,
                                       const ServerOptions& local) {
  Client client;
  client.address_ = connection.server;
  const std::string& file = connection.store;
  client.has_lasting_store_ = client.IsRemote() || !file.empty();
  if (client.IsRemote()) {
    SKULK_ASSIGN_OR_RETURN(const auto channel, Dial(connection));
    SKULK_ASSIGN_OR_RETURN(const std::string token, TokenOf(connection));
    client.calls_ = std::make_shared<Calls>(channel, connection.server, token);
    return client;
  }
  if (IsUrl(file)) {
    return InvalidArgument("--store: only skulkd uses PostgreSQL; give its address as --server");
  }
  SKULK_ASSIGN_OR_RETURN(auto store, OpenSqliteStore(file.empty() ? kInMemoryStore : file));
  SKULK_ASSIGN_OR_RETURN(client.local_server_, Server::Create(local, std::move(store)));
  SKULK_RETURN_IF_ERROR(client.local_server_->Start({}));
  client.calls_ = std::make_shared<Calls>(client.local_server_->InProcessChannel(), "", "");
  return client;
}

absl::Status Client::RequireLastingStore() const {
  if (has_lasting_store_) return absl::OkStatus();
  return FailedPrecondition(
      "nothing is kept from one command to the next; give --server HOST:PORT or --store FILE");
}

absl::Status Client::RequireServerToDetach() const {
  if (IsRemote()) return absl::OkStatus();
  return InvalidArgument("--detach: the job would stop with this command; give a --server");
}

absl::StatusOr<v1::SubmitLevelResponse> Client::SubmitLevel(const v1::SubmitLevelRequest& request) {
  if (request.ByteSizeLong() > kChunkBytes) return calls_->Upload(request.SerializeAsString());
  return calls_->Unary(&Levels::SubmitLevel, request);
}

absl::StatusOr<v1::GetLevelResponse> Client::GetLevel(const std::string& id) {
  return calls_->Unary(&Levels::GetLevel, WithId<v1::GetLevelRequest>(id));
}

absl::StatusOr<v1::LevelDefinition> Client::DownloadLevel(const std::string& id) {
  return Parsed<v1::LevelDefinition>(
      calls_->Download(&Levels::DownloadLevel, WithId<v1::DownloadLevelRequest>(id)));
}

absl::StatusOr<v1::ListLevelsResponse> Client::ListAllLevels(v1::ListLevelsRequest request) {
  return calls_->AllPages(&Levels::ListLevels, std::move(request));
}

absl::StatusOr<v1::DeleteLevelResponse> Client::DeleteLevel(const v1::DeleteLevelRequest& request) {
  return calls_->Unary(&Levels::DeleteLevel, request);
}

absl::Status Client::StreamViews(const v1::StreamViewsRequest& request, Visitor<v1::View> visit) {
  std::string bytes;
  return calls_->Stream(&Visibility::StreamViews, request,
                        [&](const v1::StreamViewsResponse& response) -> absl::Status {
                          if (response.has_view()) return visit(response.view());
                          bytes += response.chunk().data();
                          if (!response.chunk().last()) return absl::OkStatus();
                          SKULK_ASSIGN_OR_RETURN(const auto view,
                                                 Parsed<v1::View>(std::exchange(bytes, {})));
                          return visit(view);
                        });
}

absl::StatusOr<v1::CheckLinesOfSightResponse> Client::CheckLinesOfSight(
    const v1::CheckLinesOfSightRequest& request) {
  return calls_->Unary(&Visibility::CheckLinesOfSight, request);
}

absl::StatusOr<v1::TickResponse> Client::Tick(const v1::TickRequest& request) {
  return calls_->Unary(&Matches::Tick, request);
}

absl::StatusOr<v1::FindCoverResponse> Client::FindCover(const v1::FindCoverRequest& request) {
  return calls_->Unary(&Matches::FindCover, request);
}

absl::StatusOr<v1::WarmLevelResponse> Client::WarmLevel(const v1::WarmLevelRequest& request) {
  return calls_->Unary(&Matches::WarmLevel, request);
}

absl::StatusOr<v1::PinLevelResponse> Client::PinLevel(const v1::PinLevelRequest& request) {
  return calls_->Unary(&Admin::PinLevel, request);
}

absl::StatusOr<v1::UnpinLevelResponse> Client::UnpinLevel(const v1::UnpinLevelRequest& request) {
  return calls_->Unary(&Admin::UnpinLevel, request);
}

absl::StatusOr<v1::ListPinsResponse> Client::ListPins() {
  return calls_->Unary(&Admin::ListPins, v1::ListPinsRequest());
}

absl::Status Client::PlayEpisodes(const v1::PlayEpisodesRequest& request,
                                  Visitor<v1::PlayEpisodesResponse> visit) {
  return calls_->Stream(&v1::SeekingService::Stub::PlayEpisodes, request, visit);
}

absl::Status Client::Replay(Visitor<Visitor<v1::ReplayRequest>> upload,
                            Visitor<v1::ReplayResponse> visit) {
  return calls_->Replay(upload, visit);
}

absl::StatusOr<std::string> Client::GetEngineVersion() {
  SKULK_ASSIGN_OR_RETURN(const auto response,
                         calls_->Unary(&Analyses::GetEngine, v1::GetEngineRequest()));
  return response.engine_version();
}

absl::StatusOr<v1::Analysis> Client::CreateAnalysis(const v1::CreateAnalysisRequest& request) {
  SKULK_ASSIGN_OR_RETURN(const auto response, calls_->Unary(&Analyses::CreateAnalysis, request));
  return response.analysis();
}

absl::StatusOr<v1::GetAnalysisResponse> Client::GetAnalysis(const std::string& id) {
  return calls_->Unary(&Analyses::GetAnalysis, WithId<v1::GetAnalysisRequest>(id));
}

absl::StatusOr<v1::ListAnalysesResponse> Client::ListAllAnalyses(v1::ListAnalysesRequest request) {
  return calls_->AllPages(&Analyses::ListAnalyses, std::move(request));
}

absl::Status Client::WatchAnalysis(const std::string& id, Visitor<v1::Analysis> visit) {
  return calls_->Stream(
      &Analyses::WatchAnalysis, WithId<v1::WatchAnalysisRequest>(id),
      [&](const v1::WatchAnalysisResponse& response) { return visit(response.analysis()); });
}

absl::StatusOr<v1::Analysis> Client::CancelAnalysis(const std::string& id) {
  SKULK_ASSIGN_OR_RETURN(const auto response, calls_->Unary(&Analyses::CancelAnalysis,
                                                            WithId<v1::CancelAnalysisRequest>(id)));
  return response.analysis();
}

absl::Status Client::DeleteAnalysis(const std::string& id) {
  return calls_->Unary(&Analyses::DeleteAnalysis, WithId<v1::DeleteAnalysisRequest>(id)).status();
}

absl::StatusOr<v1::AnalysisResult> Client::ReadResult(const std::string& id) {
  v1::AnalysisResult whole;
  const auto append = [&](const v1::ReadResultResponse& response) {
    AppendPiece(response.result(), whole);
    return absl::OkStatus();
  };
  SKULK_RETURN_IF_ERROR(
      calls_->Stream(&Analyses::ReadResult, WithId<v1::ReadResultRequest>(id), append));
  return whole;
}

absl::Status Client::ReadSurvival(const v1::ReadSurvivalRequest& request,
                                  Visitor<v1::ReadSurvivalResponse> visit) {
  return calls_->Stream(&Analyses::ReadSurvival, request, visit);
}

absl::StatusOr<v1::Findings> Client::ReadFindings(const std::string& id) {
  return Parsed<v1::Findings>(
      calls_->Download(&Analyses::ReadFindings, WithId<v1::ReadFindingsRequest>(id)));
}

absl::StatusOr<v1::ReadPathResponse> Client::ReadPath(const v1::ReadPathRequest& request) {
  return calls_->Merged(&Analyses::ReadPath, request);
}

absl::Status Client::ReadCrowd(const v1::ReadCrowdRequest& request,
                               Visitor<v1::ReadCrowdResponse> visit) {
  return calls_->Stream(&Analyses::ReadCrowd, request, visit);
}

absl::StatusOr<std::string> Client::RenderHeatMap(const v1::RenderHeatMapRequest& request) {
  return calls_->Download(&Analyses::RenderHeatMap, request);
}

absl::StatusOr<v1::SimulateExamplesResponse> Client::SimulateExamples(
    const v1::SimulateExamplesRequest& request) {
  return calls_->Merged(&Models::SimulateExamples, request);
}

absl::StatusOr<v1::Training> Client::CreateTraining(const v1::CreateTrainingRequest& request) {
  return TrainingIn(calls_->Unary(&Models::CreateTraining, request));
}

absl::StatusOr<v1::Training> Client::GetTraining(const std::string& id) {
  return TrainingIn(calls_->Unary(&Models::GetTraining, WithId<v1::GetTrainingRequest>(id)));
}

absl::StatusOr<v1::ListTrainingsResponse> Client::ListAllTrainings(
    v1::ListTrainingsRequest request) {
  return calls_->AllPages(&Models::ListTrainings, std::move(request));
}

absl::Status Client::WatchTraining(const std::string& id, Visitor<v1::Training> visit) {
  return calls_->Stream(
      &Models::WatchTraining, WithId<v1::WatchTrainingRequest>(id),
      [&](const v1::WatchTrainingResponse& response) { return visit(response.training()); });
}

absl::StatusOr<v1::Training> Client::CancelTraining(const std::string& id) {
  return TrainingIn(calls_->Unary(&Models::CancelTraining, WithId<v1::CancelTrainingRequest>(id)));
}

absl::Status Client::DeleteTraining(const std::string& id) {
  return calls_->Unary(&Models::DeleteTraining, WithId<v1::DeleteTrainingRequest>(id)).status();
}

absl::StatusOr<v1::ImportModelResponse> Client::ImportModel(const v1::ImportModelRequest& request) {
  return calls_->Unary(&Models::ImportModel, request);
}

absl::StatusOr<v1::GetModelResponse> Client::GetModel(const std::string& id) {
  return calls_->Unary(&Models::GetModel, WithId<v1::GetModelRequest>(id));
}

absl::StatusOr<v1::ListModelsResponse> Client::ListAllModels(v1::ListModelsRequest request) {
  return calls_->AllPages(&Models::ListModels, std::move(request));
}

absl::Status Client::DeleteModel(const std::string& id) {
  return calls_->Unary(&Models::DeleteModel, WithId<v1::DeleteModelRequest>(id)).status();
}

absl::StatusOr<std::string> Client::ExportModel(const std::string& id) {
  SKULK_ASSIGN_OR_RETURN(const auto response,
                         calls_->Unary(&Models::ExportModel, WithId<v1::ExportModelRequest>(id)));
  return response.onnx();
}

absl::StatusOr<v1::EvaluateModelResponse> Client::EvaluateModel(
    const v1::EvaluateModelRequest& request) {
  return calls_->Unary(&Models::EvaluateModel, request);
}

absl::StatusOr<v1::ScoreModelResponse> Client::ScoreModel(const v1::ScoreModelRequest& request) {
  return calls_->Unary(&Models::ScoreModel, request);
}

absl::StatusOr<std::string> Client::RenderModel(const v1::RenderModelRequest& request) {
  return calls_->Download(&Models::RenderModel, request);
}

absl::StatusOr<std::string> Client::RenderReport(const v1::RenderReportRequest& request) {
  return calls_->Download(&Reports::RenderReport, request);
}

absl::StatusOr<std::string> Client::RenderCurves(const v1::RenderCurvesRequest& request) {
  return calls_->Download(&Reports::RenderCurves, request);
}

absl::StatusOr<std::map<std::string, std::string>> Client::ExportTables(const std::string& id) {
  std::map<std::string, std::string> tables;
  SKULK_RETURN_IF_ERROR(calls_->Stream(&Reports::ExportTables, WithId<v1::ExportTablesRequest>(id),
                                       [&](const v1::ExportTablesResponse& piece) {
                                         tables[piece.table()] += piece.chunk().data();
                                         return absl::OkStatus();
                                       }));
  return tables;
}

absl::StatusOr<v1::CompareAnalysesResponse> Client::CompareAnalyses(
    const v1::CompareAnalysesRequest& request) {
  return calls_->Unary(&Reports::CompareAnalyses, request);
}

absl::StatusOr<std::string> Client::RenderDifference(const v1::RenderDifferenceRequest& request) {
  return calls_->Download(&Reports::RenderDifference, request);
}

}  // namespace skulk::cli
