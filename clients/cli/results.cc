#include "clients/cli/results.h"

#include "clients/cli/arguments.h"
#include "clients/cli/crowds.h"
#include "clients/cli/files.h"
#include "clients/cli/findings.h"
#include "clients/cli/output.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "server/convert/analysis.h"

namespace skulk::cli {
namespace {

void PrintCurves(const v1::AnalysisResult& result) {
  std::vector<Row> rows = {{"step", "time", "hidden area"}};
  for (const v1::Outcome& outcome : result.outcomes())
    rows[0].push_back(NameOf(outcome.strategy()));
  const int last = static_cast<int>(result.steps()) - 1;
  const int intervals = std::min(last, 10);
  for (int i = 0; i <= intervals; ++i) {
    const int step = i == 0 ? 0 : last * i / intervals;
    Row& row = rows.emplace_back(Row{std::to_string(step), Seconds(step * result.step_seconds()),
                                     fmt::format("{:.6g}", result.hidden_area(step))});
    for (const v1::Outcome& outcome : result.outcomes()) {
      row.push_back(std::to_string(outcome.survivors(step)));
    }
  }
  Print("\nHiders not yet seen\n");
  PrintTable(std::string(rows[0].size(), '>'), rows);
}

// Only the steps at which the hider has moved.
void PrintPath(const v1::ReadPathResponse& path, const v1::AnalysisResult& result) {
  std::vector<Row> rows = {{"step", "time", "place"}};
  Point last;
  double walked = 0;
  for (int step = 0; step < path.waypoints_size(); ++step) {
    const v1::Waypoint& waypoint = path.waypoints(step);
    const Point place = FromProto(waypoint.position());
    if (step > 0 && place == last) continue;
    rows.push_back({std::to_string(step), Seconds(waypoint.time()), Describe(waypoint.position())});
    walked += step > 0 ? Distance(last, place) : 0;
    last = place;
  }
  const bool survives = path.waypoints_size() == static_cast<int>(result.steps());
  Print(
      fmt::format("\nThis hider walks {:.4g} and is {}\n", walked,
                  survives ? "never seen" : fmt::format("seen at step {}", path.waypoints_size())));
  PrintTable(">><", rows);
}

void PrintResult(const v1::AnalysisResult& result, const v1::Findings& findings,
                 const v1::ReadPathResponse& path, bool json) {
  if (json) {
    std::string text = JsonOf(result);
    text.insert(text.size() - 1, ",\"findings\":" + JsonOf(findings));
    if (!path.waypoints().empty()) text.insert(text.size() - 1, ",\"path\":" + JsonOf(path));
    Print(text + "\n");
    return;
  }
  PrintOutcomes(result);
  PrintCurves(result);
  PrintCrowds(result);
  PrintFindings(findings, result);
  if (!path.waypoints().empty()) PrintPath(path, result);
}

absl::Status WriteTables(Client& client, const std::string& job_id, const std::string& folder) {
  SKULK_ASSIGN_OR_RETURN(const auto tables, client.ExportTables(job_id));
  for (const auto& [name, csv] : tables) {
    SKULK_RETURN_IF_ERROR(Save(PathIn(folder, FileNameFor(name) + ".csv"), csv));
  }
  return absl::OkStatus();
}

}  // namespace

void PrintOutcomes(const v1::AnalysisResult& result) {
  Print(
      fmt::format("{} starts among {} cells of {:.4g}, over {} steps ({}) with a reach of {:g}\n\n",
                  result.starts(), result.cells(), result.grid().cell_size(), result.steps(),
                  Seconds((result.steps() - 1) * result.step_seconds()), result.reach()));
  std::vector<Row> rows = {
      {"strategy", "never seen", "share", "rescue share", "mean survival", "mean walk"}};
  for (const v1::Outcome& outcome : result.outcomes()) {
    rows.push_back(
        {NameOf(outcome.strategy()), std::to_string(outcome.final_survivors()),
         Percentage(outcome.final_survivors(), result.starts()),
         outcome.has_rescue_share() ? fmt::format("{:.1f}%", 100 * outcome.rescue_share()) : "",
         fmt::format("{:.1f} steps", outcome.mean_survival()),
         outcome.has_mean_distance() ? fmt::format("{:.4g}", outcome.mean_distance()) : ""});
  }
  PrintTable("<>>>>>", rows);
}

absl::StatusOr<ResultReport> ResultReport::Prepare(const Options& options) {
  ResultReport report(options);
  const ResultOptions& asked = options.result;
  if (!asked.show.empty()) {
    SKULK_ASSIGN_OR_RETURN(report.strategy_, ParseStrategy("--show", asked.show));
  }
  if (!asked.path_from.empty()) {
    SKULK_ASSIGN_OR_RETURN(report.path_start_, ParsePoint("--path-from", asked.path_from));
  }
  SKULK_ASSIGN_OR_RETURN(report.map_, ParseMap(asked.map));
  SKULK_RETURN_IF_ERROR(ImageFormatOf("--image", asked.image).status());
  SKULK_RETURN_IF_ERROR(ImageFormatOf("--plot", asked.plot).status());
  for (const std::string& path :
       {asked.report, asked.image, asked.plot, asked.survival, asked.crowd_paths}) {
    SKULK_RETURN_IF_ERROR(CheckWritable(path));
  }
  if (!asked.csv.empty()) SKULK_RETURN_IF_ERROR(MakeFolder(asked.csv));
  return report;
}

absl::Status ResultReport::AskForMap(v1::AnalysisSpec& spec) const {
  v1::Questions& questions = *spec.mutable_questions();
  if (map_ == v1::MAP_KIND_SPOTS || map_ == v1::MAP_KIND_WALKING) questions.mutable_spots();
  if (map_ == v1::MAP_KIND_NEVER_SEEN) questions.mutable_never_seen();
  if (map_ == v1::MAP_KIND_LEAST_SPEED) questions.mutable_least_speed();
  if (map_ == v1::MAP_KIND_BOTTLENECKS) spec.mutable_capacity();
  if (map_ == v1::MAP_KIND_AMBUSHES && !questions.has_ambushes()) {
    return InvalidArgument("--map: give --ambush too");
  }
  if (map_ == v1::MAP_KIND_SURVIVED_SHARE && !questions.has_uncertainty()) {
    return InvalidArgument("--map: give --variations or --or-route too");
  }
  return absl::OkStatus();
}

absl::Status ResultReport::Deliver(Client& client, const std::string& job_id) const {
  SKULK_ASSIGN_OR_RETURN(const v1::AnalysisResult result, client.ReadResult(job_id));
  RemarkOn(result.warnings());
  SKULK_ASSIGN_OR_RETURN(const v1::Findings findings, client.ReadFindings(job_id));
  // One part that fails does not cost the user the others.
  const absl::StatusOr<v1::ReadPathResponse> found = ReadPath(client, job_id);
  const v1::ReadPathResponse path = found.value_or(v1::ReadPathResponse());
  PrintResult(result, findings, path, json_);
  absl::Status status = found.status();
  if (!options_.image.empty()) status.Update(WriteImage(client, job_id, path));
  if (!options_.plot.empty()) status.Update(WritePlot(client, job_id));
  if (!options_.report.empty()) status.Update(WriteReport(client, job_id));
  if (!options_.csv.empty()) status.Update(WriteTables(client, job_id, options_.csv));
  if (!options_.survival.empty()) status.Update(WriteSurvival(client, job_id));
  if (!options_.crowd_paths.empty())
    status.Update(WriteCrowdPaths(client, result, options_.crowd_paths));
  return status;
}

absl::StatusOr<v1::ReadPathResponse> ResultReport::ReadPath(Client& client,
                                                            const std::string& job_id) const {
  if (!path_start_) return v1::ReadPathResponse();
  v1::ReadPathRequest request;
  request.set_id(job_id);
  request.set_strategy(strategy_);
  *request.mutable_start() = *path_start_;
  return client.ReadPath(request);
}

absl::Status ResultReport::WriteImage(Client& client, const std::string& job_id,
                                      const v1::ReadPathResponse& path) const {
  v1::RenderHeatMapRequest request;
  request.set_id(job_id);
  request.set_strategy(strategy_);
  request.set_map(map_);
  request.set_format(*ImageFormatOf("--image", options_.image));
  if (options_.width) request.set_width(*options_.width);
  for (const v1::Waypoint& waypoint : path.waypoints()) {
    *request.mutable_path()->add_points() = waypoint.position();
  }
  return Save(options_.image, client.RenderHeatMap(request));
}

absl::Status ResultReport::WritePlot(Client& client, const std::string& job_id) const {
  v1::RenderCurvesRequest request;
  request.set_id(job_id);
  request.set_format(*ImageFormatOf("--plot", options_.plot));
  if (options_.width) request.set_width(*options_.width);
  return Save(options_.plot, client.RenderCurves(request));
}

absl::Status ResultReport::WriteReport(Client& client, const std::string& job_id) const {
  v1::RenderReportRequest request;
  request.set_id(job_id);
  return Save(options_.report, client.RenderReport(request));
}

absl::Status ResultReport::WriteSurvival(Client& client, const std::string& job_id) const {
  v1::ReadSurvivalRequest request;
  request.set_id(job_id);
  request.set_strategy(strategy_);
  std::string csv = "x,y,survival\n";
  SKULK_RETURN_IF_ERROR(client.ReadSurvival(request, [&](const v1::ReadSurvivalResponse& piece) {
    const Grid grid = FromProto(piece.grid());
    for (int i = 0; i < piece.survival_size(); ++i) {
      if (piece.survival(i) == 0) continue;
      const Point centre = grid.Centre(grid.CellOf(piece.first_index() + i));
      fmt::format_to(std::back_inserter(csv), "{:.15g},{:.15g},{}\n", centre.x, centre.y,
                     piece.survival(i));
    }
    return absl::OkStatus();
  }));
  return Save(options_.survival, csv);
}

}  // namespace skulk::cli
