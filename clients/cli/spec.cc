#include "clients/cli/spec.h"

#include "clients/cli/crowds.h"
#include "clients/cli/files.h"
#include "clients/cli/level_source.h"
#include "clients/cli/output.h"
#include "clients/cli/patrols.h"
#include "clients/cli/pipeline/project.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/formats/wkt.h"
#include "server/convert/shapes.h"

namespace skulk::cli {
namespace {

constexpr double kStepsAcrossLevel = 100;

// The first is the analysis's own.
std::vector<double> ReachesOf(const Options& options) {
  std::vector<double> reaches = options.hider.reaches;
  for (const double speed : options.hider.speeds) {
    reaches.push_back(TidyProduct(speed, options.observers.step.value_or(0)));
  }
  return reaches;
}

absl::StatusOr<std::vector<Polygon>> ReadRegion(const std::string& path) {
  SKULK_ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  absl::StatusOr<std::vector<Polygon>> polygons = ReadWktRegion(text);
  SKULK_RETURN_IF_ERROR(Within(path + ": ", polygons.status()));
  return polygons;
}

bool IsPair(const std::string& text, const v1::LevelDetails& level) {
  return text.find(',') != std::string::npos && std::ranges::count(level.points(), text) == 0 &&
         std::ranges::count(level.regions(), text) == 0;
}

absl::StatusOr<v1::StartFilter> StartsOf(const HiderOptions& hider, const v1::LevelDetails& level) {
  v1::StartFilter starts;
  if (FileExists(hider.region)) {
    SKULK_ASSIGN_OR_RETURN(const std::vector<Polygon> polygons, ReadRegion(hider.region));
    ToProto(polygons, starts.mutable_region()->mutable_polygons());
  } else if (!hider.region.empty()) {
    starts.set_region_name(hider.region);
  }
  if (const std::string& origin = hider.reachable_from; IsPair(origin, level)) {
    SKULK_ASSIGN_OR_RETURN(*starts.mutable_reachable_from(),
                           ParsePoint("--reachable-from", origin));
  } else if (!origin.empty()) {
    starts.set_reachable_from_name(origin);
  }
  return starts;
}

absl::StatusOr<v1::PathQuestion> PathOf(const AskedPath& asked, const QuestionOptions& options,
                                        const v1::LevelDetails& level) {
  v1::PathQuestion path;
  path.set_kind(static_cast<v1::PathKind>(asked.kind));
  std::string from = asked.text;
  path.set_name(
      (path.kind() == v1::PATH_KIND_LEAST_WALKING ? "least walk from " : "longest from ") + from);
  if (path.kind() == v1::PATH_KIND_EARLIEST_ARRIVAL) {
    const size_t colon = from.find(':');
    if (colon == std::string::npos) {
      return InvalidArgument("{}: expected FROM:TO, but found {}", asked.flag, Quoted(from));
    }
    const std::string to = from.substr(colon + 1);
    from.resize(colon);
    path.set_name(from + " to " + to);
    if (FileExists(to)) {
      SKULK_ASSIGN_OR_RETURN(const std::vector<Polygon> polygons, ReadRegion(to));
      ToProto(polygons, path.mutable_to_region()->mutable_polygons());
    } else if (IsPair(to, level)) {
      SKULK_ASSIGN_OR_RETURN(*path.mutable_to(), ParsePoint(asked.flag, to));
    } else {
      path.set_to_name(to);
    }
    if (options.deadline) path.set_deadline(*options.deadline);
  }
  if (IsPair(from, level)) {
    SKULK_ASSIGN_OR_RETURN(*path.mutable_from(), ParsePoint(asked.flag, from));
  } else {
    path.set_from_name(from);
  }
  path.set_strict(options.strict && path.kind() != v1::PATH_KIND_LEAST_WALKING);
  return path;
}

// Each route stands in for all the observers.
absl::Status AddScenarios(const std::vector<std::string>& routes, const Options& options,
                          const v1::LevelDetails& level, Repeated<v1::NamedScenario>& scenarios) {
  for (const std::string& route : routes) {
    ObserverOptions observers = options.observers;
    observers.routes = {route};
    observers.guards.clear();
    v1::NamedScenario& added = *scenarios.Add();
    added.set_name(DecodeText(route).value_or(""));
    SKULK_ASSIGN_OR_RETURN(*added.mutable_scenario(), ScenarioOf(observers, observers.step, level));
  }
  return absl::OkStatus();
}

absl::Status AddRuns(const Options& options, const v1::LevelDetails& level,
                     v1::AnalysisSpec& spec) {
  const QuestionOptions& asked = options.questions;
  const std::vector<double> reaches = ReachesOf(options);
  const std::vector<double>& radii = options.hider.radii;
  if (reaches.size() > 1 || radii.size() > 1 || !asked.compared_routes.empty()) {
    v1::Comparison& comparison = *spec.mutable_questions()->mutable_comparison();
    for (const double reach : reaches) comparison.add_speeds(TidyProduct(reach, 1 / kStepSeconds));
    comparison.mutable_radii()->Add(radii.begin(), radii.end());
    if (!asked.compared_routes.empty()) {
      v1::NamedScenario& own = *comparison.add_scenarios();
      *own.mutable_scenario() = spec.scenario();
      const std::vector<std::string>& routes = options.observers.routes;
      if (routes.size() == 1) own.set_name(DecodeText(routes[0]).value_or(""));
    }
    SKULK_RETURN_IF_ERROR(
        AddScenarios(asked.compared_routes, options, level, *comparison.mutable_scenarios()));
  }
  if (asked.variations == 0 && asked.alternative_routes.empty()) return absl::OkStatus();
  v1::Uncertainty& uncertainty = *spec.mutable_questions()->mutable_uncertainty();
  uncertainty.set_variations(asked.variations);
  uncertainty.set_speed_spread(asked.speed_spread);
  uncertainty.set_pause_spread(asked.pause_spread);
  uncertainty.set_delay_spread(asked.delay_spread);
  return AddScenarios(asked.alternative_routes, options, level,
                      *uncertainty.mutable_alternatives());
}

absl::Status AddQuestions(const QuestionOptions& asked, const v1::LevelDetails& level,
                          v1::Questions& questions) {
  if (asked.spots) questions.mutable_spots();
  if (asked.spot_seconds) questions.mutable_spots()->set_min_seconds(*asked.spot_seconds);
  if (asked.spot_area) questions.mutable_spots()->set_min_area(*asked.spot_area);
  if (asked.never_seen) questions.mutable_never_seen();
  if (asked.ambush) questions.mutable_ambushes()->set_distance(*asked.ambush);
  if (asked.on_foot) questions.mutable_ambushes()->set_on_foot(true);
  if (asked.least_speed) questions.mutable_least_speed();
  if (asked.recheck) questions.mutable_recheck()->set_of_optimal(true);
  // Before any of a project's, so that an error's number leads back to its flag.
  const Repeated<v1::PathQuestion> pinned = std::exchange(*questions.mutable_paths(), {});
  for (const AskedPath& path : asked.paths) {
    SKULK_ASSIGN_OR_RETURN(*questions.add_paths(), PathOf(path, asked, level));
  }
  questions.mutable_paths()->MergeFrom(pinned);
  return absl::OkStatus();
}

absl::StatusOr<v1::AnalysisSpec> SettingOf(const Options& options, const v1::LevelDetails& level) {
  if (!options.pipeline.project.empty()) {
    SKULK_ASSIGN_OR_RETURN(const Project project, ReadProject(options.pipeline.project));
    SKULK_ASSIGN_OR_RETURN(const PinnedScenario* scenario, project.ScenarioFor(options));
    return scenario->SpecOn(level);
  }
  v1::AnalysisSpec spec;
  SKULK_ASSIGN_OR_RETURN(*spec.mutable_scenario(),
                         ScenarioOf(options.observers, options.observers.step, level));
  const HiderOptions& hider = options.hider;
  spec.mutable_hider()->set_speed(ReachesOf(options)[0] / kStepSeconds);
  if (!hider.radii.empty()) spec.mutable_hider()->set_radius(hider.radii[0]);
  spec.mutable_hider()->set_stance(StanceOf(options.observers));
  if (hider.cell) spec.set_cell_size(*hider.cell);
  if (!hider.grid_shift.empty()) {
    SKULK_ASSIGN_OR_RETURN(*spec.mutable_grid_shift(),
                           ParsePoint("--grid-shift", hider.grid_shift));
  }
  SKULK_ASSIGN_OR_RETURN(*spec.mutable_starts(), StartsOf(hider, level));
  SKULK_RETURN_IF_ERROR(AddRuns(options, level, spec));
  return spec;
}

}  // namespace

absl::StatusOr<Options> WithPace(Options options, const OpenLevel& level) {
  if (!options.pipeline.project.empty()) return options;
  HiderOptions& hider = options.hider;
  std::optional<double>& step = options.observers.step;
  if (step) SKULK_RETURN_IF_ERROR(CheckPositive("--step", *step));
  for (const double reach : hider.reaches) SKULK_RETURN_IF_ERROR(CheckPositive("--reach", reach));
  for (const double speed : hider.speeds) SKULK_RETURN_IF_ERROR(CheckPositive("--speed", speed));
  std::string chosen;
  if (hider.reaches.empty() && !step) {
    const v1::Box& bounds = level.level.summary().bounds();
    step = RoundDownToNice(Distance(FromProto(bounds.min()), FromProto(bounds.max())) /
                           kStepsAcrossLevel);
    chosen += fmt::format(" --step {} (from the level's size)", *step);
  }
  if (hider.reaches.empty() && hider.speeds.empty()) {
    hider.speeds = {1};
    chosen += " --speed 1 (the observer's)";
  }
  if (!hider.cell) {
    chosen += fmt::format(" --cell {:.4g} (a third of the reach)",
                          std::ranges::min(ReachesOf(options)) / 3);
  }
  QuestionOptions& asked = options.questions;
  if (asked.variations > 0 && asked.speed_spread == 0 && asked.pause_spread == 0 &&
      asked.delay_spread == 0) {
    asked.speed_spread = 0.1;
    chosen += " --speed-spread 0.1";
  }
  if (!chosen.empty()) Remark("chose" + chosen);
  return options;
}

absl::StatusOr<v1::AnalysisSpec> SpecOf(const Options& options, const v1::LevelDetails& level) {
  SKULK_ASSIGN_OR_RETURN(v1::AnalysisSpec spec, SettingOf(options, level));
  for (const std::string& name : options.hider.strategies) {
    SKULK_ASSIGN_OR_RETURN(const v1::Strategy strategy, ParseStrategy("--strategies", name));
    spec.add_strategies(strategy);
  }
  if (spec.strategies().empty()) {
    spec.add_strategies(v1::STRATEGY_STAND_STILL);
    spec.add_strategies(v1::STRATEGY_OPTIMAL);
  }
  if (!options.result.show.empty()) {
    SKULK_ASSIGN_OR_RETURN(const v1::Strategy shown, ParseStrategy("--show", options.result.show));
    spec.add_strategies(shown);
  }
  if (const std::vector<double>& weights = options.hider.centering_weights; !weights.empty()) {
    if (weights.size() != 3)
      return InvalidArgument("--centering-weights: give three, as in 1,0.5,0.2");
    spec.mutable_centering()->set_nearest_edge(weights[0]);
    spec.mutable_centering()->set_farthest_edge(weights[1]);
    spec.mutable_centering()->set_nearest_vertex(weights[2]);
  }
  SKULK_RETURN_IF_ERROR(AddCrowds(options, spec));
  SKULK_RETURN_IF_ERROR(AddQuestions(options.questions, level, *spec.mutable_questions()));
  return spec;
}

}  // namespace skulk::cli
