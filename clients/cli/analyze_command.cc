#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/crowds.h"
#include "clients/cli/files.h"
#include "clients/cli/output.h"
#include "clients/cli/progress.h"
#include "clients/cli/results.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/formats/wkt.h"
#include "server/convert/shapes.h"

namespace skulk::cli {
namespace {

constexpr double kStepsAcrossLevel = 100;

struct Pace {
  std::optional<double> step;
  double reach = 0;
};

absl::StatusOr<Pace> ChoosePace(const Options& options, const v1::Box& bounds) {
  const HiderOptions& hider = options.hider;
  std::string chosen;
  Pace pace{.step = options.observers.step};
  if (pace.step) SKULK_RETURN_IF_ERROR(CheckPositive("--step", *pace.step));
  if (hider.reach) {
    SKULK_RETURN_IF_ERROR(CheckPositive("--reach", *hider.reach));
    pace.reach = *hider.reach;
  } else {
    if (hider.speed) SKULK_RETURN_IF_ERROR(CheckPositive("--speed", *hider.speed));
    const double size = Distance(FromProto(bounds.min()), FromProto(bounds.max()));
    const double step = pace.step.value_or(RoundDownToNice(size / kStepsAcrossLevel));
    if (!pace.step) chosen += fmt::format(" --step {} (from the level's size)", step);
    if (!hider.speed) chosen += " --speed 1 (the observer's)";
    pace = {step, TidyProduct(hider.speed.value_or(1), step)};
  }
  if (!hider.cell) chosen += fmt::format(" --cell {:.4g} (a third of the reach)", pace.reach / 3);
  if (!chosen.empty()) Remark("chose" + chosen);
  return pace;
}

absl::StatusOr<std::vector<Polygon>> ReadRegion(const std::string& path) {
  SKULK_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  const absl::StatusOr<std::string> text = DecodeText(bytes);
  SKULK_RETURN_IF_ERROR(Within(path + ": ", text.status()));
  absl::StatusOr<std::vector<Polygon>> polygons = ReadWktRegion(*text);
  SKULK_RETURN_IF_ERROR(Within(path + ": ", polygons.status()));
  return polygons;
}

absl::StatusOr<v1::StartFilter> StartsOf(const HiderOptions& hider, const v1::LevelDetails& level) {
  v1::StartFilter starts;
  if (FileExists(hider.region)) {
    SKULK_ASSIGN_OR_RETURN(const std::vector<Polygon> polygons, ReadRegion(hider.region));
    ToProto(polygons, starts.mutable_region()->mutable_polygons());
  } else if (!hider.region.empty()) {
    starts.set_region_name(hider.region);
  }
  const std::string& origin = hider.reachable_from;
  if (origin.find(',') != std::string::npos && std::ranges::count(level.points(), origin) == 0) {
    SKULK_ASSIGN_OR_RETURN(*starts.mutable_reachable_from(),
                           ParsePoint("--reachable-from", origin));
  } else if (!origin.empty()) {
    starts.set_reachable_from_name(origin);
  }
  return starts;
}

absl::StatusOr<v1::CreateAnalysisRequest> RequestOf(Client& client, const Options& options,
                                                    v1::Strategy shown) {
  v1::CreateAnalysisRequest request;
  request.set_request_id(options.request_id);
  SKULK_RETURN_IF_ERROR(ParseLabels(options.labels, *request.mutable_labels()));
  v1::AnalysisSpec& spec = *request.mutable_spec();
  for (const std::string& name : options.hider.strategies) {
    SKULK_ASSIGN_OR_RETURN(const v1::Strategy strategy, ParseStrategy("--strategies", name));
    spec.add_strategies(strategy);
  }
  if (spec.strategies().empty()) {
    spec.add_strategies(v1::STRATEGY_STAND_STILL);
    spec.add_strategies(v1::STRATEGY_OPTIMAL);
  }
  if (shown != v1::STRATEGY_UNSPECIFIED) spec.add_strategies(shown);
  if (const std::vector<double>& weights = options.hider.centering_weights; !weights.empty()) {
    if (weights.size() != 3)
      return InvalidArgument("--centering-weights: give three, as in 1,0.5,0.2");
    spec.mutable_centering()->set_nearest_edge(weights[0]);
    spec.mutable_centering()->set_farthest_edge(weights[1]);
    spec.mutable_centering()->set_nearest_vertex(weights[2]);
  }
  SKULK_RETURN_IF_ERROR(AddCrowds(options, spec));

  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, Open(client, options.level));
  RemarkOnWarnings(open, options.level);
  request.set_level_id(open.level.id());
  SKULK_ASSIGN_OR_RETURN(const Pace pace, ChoosePace(options, open.level.summary().bounds()));
  SKULK_ASSIGN_OR_RETURN(*spec.mutable_scenario(),
                         ScenarioOf(options.observers, pace.step, open.details));
  spec.mutable_hider()->set_speed(pace.reach / kStepSeconds);
  spec.mutable_hider()->set_radius(options.hider.radius);
  spec.mutable_hider()->set_stance(StanceOf(options.observers));
  if (options.hider.cell) spec.set_cell_size(*options.hider.cell);
  SKULK_ASSIGN_OR_RETURN(*spec.mutable_starts(), StartsOf(options.hider, open.details));
  return request;
}

absl::StatusOr<v1::Analysis> RunToEnd(Client& client, const v1::CreateAnalysisRequest& request) {
  // From before the job exists, so that no Ctrl-C can leave it running.
  InterruptHandler interrupts;
  SKULK_ASSIGN_OR_RETURN(const v1::Analysis job, client.CreateAnalysis(request));
  if (client.RequireLastingStore().ok()) Remark("started job " + job.id());
  interrupts.OnInterrupt([&client, id = job.id()] { client.CancelAnalysis(id).IgnoreError(); });
  return AwaitEnd(client, job.id());
}

}  // namespace

absl::Status Analyze(Client& client, const Options& options) {
  if (options.detach && !client.IsRemote()) {
    return InvalidArgument("--detach: the job would stop with this command; give a --server");
  }
  SKULK_ASSIGN_OR_RETURN(const ResultReport report, ResultReport::Prepare(options));
  SKULK_ASSIGN_OR_RETURN(const auto request, RequestOf(client, options, report.strategy()));
  if (options.detach) {
    SKULK_ASSIGN_OR_RETURN(const v1::Analysis job, client.CreateAnalysis(request));
    Print((options.json ? JsonOf(job) : job.id()) + "\n");
    return absl::OkStatus();
  }
  SKULK_ASSIGN_OR_RETURN(const v1::Analysis job, RunToEnd(client, request));
  SKULK_RETURN_IF_ERROR(StatusOf(job));
  return report.Deliver(client, job.id());
}

}  // namespace skulk::cli
