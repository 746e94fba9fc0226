#include "server/api/analysis_results.h"

#include "core/analysis/best_path.h"
#include "core/analysis/simulation.h"
#include "server/api/calls.h"
#include "server/api/image_style.h"
#include "server/convert/analysis.h"
#include "server/jobs/crowd_artifacts.h"
#include "server/jobs/map_artifacts.h"
#include "server/report/heat_map.h"

namespace skulk {
namespace {

constexpr int kWaypointsPerMessage = 32'768;

struct Start {
  Cell cell;
  int survival;
};

absl::StatusOr<Start> FindStart(const StoredAnalysis& analysis, v1::Strategy strategy,
                                const v1::ReadPathRequest& request) {
  if (!request.has_start()) return InvalidArgument("start: give one");
  const Point point = FromProto(request.start());
  SKULK_RETURN_IF_ERROR(CheckPoint("start", point));
  const Grid grid = FromProto(analysis.summary().grid());
  if (const std::optional<Cell> cell = grid.CellAt(point)) {
    SKULK_ASSIGN_OR_RETURN(const uint32_t survival,
                           analysis.SurvivalAt(strategy, grid.IndexOf(*cell)));
    if (survival > 0) return Start{*cell, static_cast<int>(survival)};
  }
  std::optional<Point> nearest;
  SKULK_RETURN_IF_ERROR(
      analysis.ReadSurvival(strategy, [&](int64_t index, std::span<const uint32_t> values) {
        for (const uint32_t survival : values) {
          const Point centre = grid.Centre(grid.CellOf(index++));
          if (survival > 0 && (!nearest || Distance(centre, point) < Distance(*nearest, point))) {
            nearest = centre;
          }
        }
        return absl::OkStatus();
      }));
  return InvalidArgument(
      "start: {} is not a start, for it is seen at step 0, blocked or left out; {}",
      ToString(point),
      nearest ? fmt::format("the nearest is ({:.12g}, {:.12g})", nearest->x, nearest->y)
              : "the analysis has none");
}

absl::StatusOr<Polyline> FindPath(const PreparedAnalysis& prepared, Strategy strategy, Start start,
                                  const TableSource& tables, const Context& context) {
  const SightMap& map = prepared.level->sight;
  const AnalysisPlan& plan = prepared.plan;
  if (IsReactive(strategy))
    return SimulatePath(map, plan, strategy, plan.grid.Centre(start.cell), tables, context);
  SKULK_ASSIGN_OR_RETURN(const std::vector<Cell> cells,
                         FindBestPath(map, plan, start.cell, start.survival, context));
  Polyline path(cells.size());
  std::ranges::transform(cells, path.begin(), [&](Cell cell) { return plan.grid.Centre(cell); });
  return path;
}

}  // namespace

absl::Status SendResult(const Backend& backend, const v1::ReadResultRequest& request,
                        grpc::ServerWriter<v1::ReadResultResponse>& writer) {
  SKULK_ASSIGN_OR_RETURN(const auto analysis, StoredAnalysis::Open(backend.store, request.id()));
  return analysis.ReadResult([&](v1::AnalysisResult piece) {
    v1::ReadResultResponse response;
    *response.mutable_result() = std::move(piece);
    return Delivered(writer.Write(response));
  });
}

absl::Status SendSurvival(const Backend& backend, const v1::ReadSurvivalRequest& request,
                          grpc::ServerWriter<v1::ReadSurvivalResponse>& writer) {
  SKULK_ASSIGN_OR_RETURN(const auto analysis, StoredAnalysis::Open(backend.store, request.id()));
  SKULK_ASSIGN_OR_RETURN(const v1::Outcome* outcome, analysis.OutcomeOf(request.strategy()));
  return analysis.ReadSurvival(outcome->strategy(),
                               [&](int64_t first_index, std::span<const uint32_t> survival) {
                                 v1::ReadSurvivalResponse response;
                                 *response.mutable_grid() = analysis.summary().grid();
                                 response.set_first_index(first_index);
                                 response.mutable_survival()->Add(survival.begin(), survival.end());
                                 return Delivered(writer.Write(response));
                               });
}

absl::Status SendFindings(const Backend& backend, const v1::ReadFindingsRequest& request,
                          grpc::ServerWriter<v1::ReadFindingsResponse>& writer) {
  SKULK_ASSIGN_OR_RETURN(const auto analysis, StoredAnalysis::Open(backend.store, request.id()));
  return SendChunks(analysis.ReadFindings(), &writer);
}

absl::Status SendMap(const Backend& backend, const v1::ReadMapRequest& request,
                     grpc::ServerWriter<v1::ReadMapResponse>& writer) {
  SKULK_ASSIGN_OR_RETURN(const auto analysis, StoredAnalysis::Open(backend.store, request.id()));
  return ReadMap(analysis, request.map(), request.strategy(),
                 [&](int64_t first_index, std::span<const float> values) {
                   v1::ReadMapResponse response;
                   *response.mutable_grid() = analysis.summary().grid();
                   response.set_first_index(first_index);
                   response.mutable_values()->Add(values.begin(), values.end());
                   return Delivered(writer.Write(response));
                 });
}

absl::Status SendPath(const Backend& backend, const v1::ReadPathRequest& request,
                      const Context& context, grpc::ServerWriter<v1::ReadPathResponse>& writer) {
  SKULK_ASSIGN_OR_RETURN(const auto analysis, StoredAnalysis::Open(backend.store, request.id()));
  SKULK_ASSIGN_OR_RETURN(const v1::Outcome* outcome, analysis.OutcomeOf(request.strategy()));
  SKULK_ASSIGN_OR_RETURN(const Start start, FindStart(analysis, outcome->strategy(), request));
  SKULK_ASSIGN_OR_RETURN(const PreparedAnalysis prepared,
                         Prepare(backend.levels, backend.store, analysis.job(), context));
  const AnalysisPlan& plan = prepared.plan;

  const Strategy strategy = FromProto(outcome->strategy());
  const int64_t bytes = IsReactive(strategy) ? plan.timeline.Bytes() + SimulationBytes(strategy, 1)
                                             : BestPathBytes(plan, start.survival);
  Polyline path(start.survival, plan.grid.Centre(start.cell));
  if (strategy != Strategy::kStandStill) {
    SKULK_RETURN_IF_ERROR(CheckMemory(bytes, backend.budgets));
    SKULK_RETURN_IF_ERROR(backend.pool.RunNow("path", bytes, context, [&](const Context& inner) {
      SKULK_ASSIGN_OR_RETURN(path,
                             FindPath(prepared, strategy, start,
                                      backend.workshop.TablesOf(prepared.level, inner), inner));
      return absl::OkStatus();
    }));
  }

  v1::ReadPathResponse response;
  for (int step = 0; step < std::ssize(path); ++step) {
    v1::Waypoint* waypoint = response.add_waypoints();
    ToProto(path[step], waypoint->mutable_position());
    waypoint->set_time(plan.timeline.TimeOf(step));
    if (response.waypoints_size() == kWaypointsPerMessage || step + 1 == std::ssize(path)) {
      SKULK_RETURN_IF_ERROR(Delivered(writer.Write(std::exchange(response, {}))));
    }
  }
  return absl::OkStatus();
}

absl::Status SendCrowd(const Backend& backend, const v1::ReadCrowdRequest& request,
                       grpc::ServerWriter<v1::ReadCrowdResponse>& writer) {
  SKULK_ASSIGN_OR_RETURN(const auto analysis, StoredAnalysis::Open(backend.store, request.id()));
  return ReadCrowd(analysis, request.rule(), [&](const v1::ReadCrowdResponse& piece) {
    return Delivered(writer.Write(piece));
  });
}

absl::Status SendHeatMap(const Backend& backend, const v1::RenderHeatMapRequest& request,
                         const Context& context,
                         grpc::ServerWriter<v1::RenderHeatMapResponse>& writer) {
  SKULK_ASSIGN_OR_RETURN(const ImageStyle style, StyleOf(request));
  const HeatMap map = {request.map(), request.strategy(), FromProto(request.path().points())};
  if (!map.path.empty()) SKULK_RETURN_IF_ERROR(CheckPoints("path", map.path));
  SKULK_ASSIGN_OR_RETURN(const Subject subject,
                         Subject::Open(backend.store, backend.levels, request.id(), context));
  const auto draw = [&](const Context& inner) { return DrawHeatMap(subject, map, style, inner); };
  return SendChunks(MakeNow(backend, "picture", MapBytes(subject, style), context, draw), &writer);
}

}  // namespace skulk
