// The API as plain calls, with paging and chunks taken care of.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <map>
#include <memory>
#include <string>

#include "clients/cli/options.h"
#include "skulk/v1/admin.pb.h"
#include "skulk/v1/findings.pb.h"
#include "skulk/v1/level.pb.h"
#include "skulk/v1/match.pb.h"
#include "skulk/v1/perception.pb.h"
#include "skulk/v1/replay.pb.h"
#include "skulk/v1/report.pb.h"
#include "skulk/v1/seeking.pb.h"
#include "skulk/v1/visibility.pb.h"

namespace skulk::cli {

template <typename Message>
using Visitor = absl::FunctionRef<absl::Status(const Message&)>;

// Connecting would make a new and empty one, of a name that may only have been mistyped.
absl::Status CheckStoreExists(const ConnectionOptions& connection);

class Calls;

class Client {
 public:
  // With no server, starts the service in this process and calls that.
  static absl::StatusOr<Client> Connect(const ConnectionOptions& connection,
                                        const ServerOptions& local);

  bool IsRemote() const { return !address_.empty(); }
  // An error unless what is stored outlives this command.
  absl::Status RequireLastingStore() const;
  absl::Status RequireServerToDetach() const;

  absl::StatusOr<v1::SubmitLevelResponse> SubmitLevel(const v1::SubmitLevelRequest& request);
  absl::StatusOr<v1::GetLevelResponse> GetLevel(const std::string& id);
  absl::StatusOr<v1::LevelDefinition> DownloadLevel(const std::string& id);
  absl::StatusOr<v1::ListLevelsResponse> ListAllLevels(v1::ListLevelsRequest request);
  absl::StatusOr<v1::DeleteLevelResponse> DeleteLevel(const v1::DeleteLevelRequest& request);

  absl::Status StreamViews(const v1::StreamViewsRequest& request, Visitor<v1::View> visit);
  absl::StatusOr<v1::CheckLinesOfSightResponse> CheckLinesOfSight(
      const v1::CheckLinesOfSightRequest& request);

  absl::StatusOr<v1::TickResponse> Tick(const v1::TickRequest& request);
  absl::StatusOr<v1::FindCoverResponse> FindCover(const v1::FindCoverRequest& request);
  absl::StatusOr<v1::WarmLevelResponse> WarmLevel(const v1::WarmLevelRequest& request);
  absl::StatusOr<v1::PinLevelResponse> PinLevel(const v1::PinLevelRequest& request);
  absl::StatusOr<v1::UnpinLevelResponse> UnpinLevel(const v1::UnpinLevelRequest& request);
  absl::StatusOr<v1::ListPinsResponse> ListPins();
  absl::Status PlayEpisodes(const v1::PlayEpisodesRequest& request,
                            Visitor<v1::PlayEpisodesResponse> visit);
  // `upload` is given the function that sends each request.
  absl::Status Replay(Visitor<Visitor<v1::ReplayRequest>> upload,
                      Visitor<v1::ReplayResponse> visit);

  absl::StatusOr<std::string> GetEngineVersion();
  absl::StatusOr<v1::Analysis> CreateAnalysis(const v1::CreateAnalysisRequest& request);
  absl::StatusOr<v1::GetAnalysisResponse> GetAnalysis(const std::string& id);
  absl::StatusOr<v1::ListAnalysesResponse> ListAllAnalyses(v1::ListAnalysesRequest request);
  absl::Status WatchAnalysis(const std::string& id, Visitor<v1::Analysis> visit);
  absl::StatusOr<v1::Analysis> CancelAnalysis(const std::string& id);
  absl::Status DeleteAnalysis(const std::string& id);
  absl::StatusOr<v1::AnalysisResult> ReadResult(const std::string& id);
  absl::Status ReadSurvival(const v1::ReadSurvivalRequest& request,
                            Visitor<v1::ReadSurvivalResponse> visit);
  absl::StatusOr<v1::Findings> ReadFindings(const std::string& id);
  absl::StatusOr<v1::ReadPathResponse> ReadPath(const v1::ReadPathRequest& request);
  absl::Status ReadCrowd(const v1::ReadCrowdRequest& request, Visitor<v1::ReadCrowdResponse> visit);
  absl::StatusOr<std::string> RenderHeatMap(const v1::RenderHeatMapRequest& request);

  absl::StatusOr<v1::SimulateExamplesResponse> SimulateExamples(
      const v1::SimulateExamplesRequest& request);
  absl::StatusOr<v1::Training> CreateTraining(const v1::CreateTrainingRequest& request);
  absl::StatusOr<v1::Training> GetTraining(const std::string& id);
  absl::StatusOr<v1::ListTrainingsResponse> ListAllTrainings(v1::ListTrainingsRequest request);
  absl::Status WatchTraining(const std::string& id, Visitor<v1::Training> visit);
  absl::StatusOr<v1::Training> CancelTraining(const std::string& id);
  absl::Status DeleteTraining(const std::string& id);
  absl::StatusOr<v1::ImportModelResponse> ImportModel(const v1::ImportModelRequest& request);
  absl::StatusOr<v1::GetModelResponse> GetModel(const std::string& id);
  absl::StatusOr<v1::ListModelsResponse> ListAllModels(v1::ListModelsRequest request);
  absl::Status DeleteModel(const std::string& id);
  absl::StatusOr<std::string> ExportModel(const std::string& id);
  absl::StatusOr<v1::EvaluateModelResponse> EvaluateModel(const v1::EvaluateModelRequest& request);
  absl::StatusOr<v1::ScoreModelResponse> ScoreModel(const v1::ScoreModelRequest& request);
  absl::StatusOr<std::string> RenderModel(const v1::RenderModelRequest& request);

  absl::StatusOr<std::string> RenderReport(const v1::RenderReportRequest& request);
  absl::StatusOr<std::string> RenderCurves(const v1::RenderCurvesRequest& request);
  // By name.
  absl::StatusOr<std::map<std::string, std::string>> ExportTables(const std::string& id);
  absl::StatusOr<v1::CompareAnalysesResponse> CompareAnalyses(
      const v1::CompareAnalysesRequest& request);
  absl::StatusOr<std::string> RenderDifference(const v1::RenderDifferenceRequest& request);

 private:
  std::string address_;
  bool has_lasting_store_ = false;
  std::unique_ptr<Server> local_server_;
  std::shared_ptr<Calls> calls_;
};

}  // namespace skulk::cli
