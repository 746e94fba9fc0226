#include "clients/cli/pipeline/project.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <filesystem>

#include "clients/cli/files.h"
#include "clients/cli/patrols.h"
#include "clients/cli/pipeline/values.h"
#include "core/base/status.h"
#include "core/formats/strict_json.h"
#include "core/formats/text.h"
#include "core/import/option_names.h"
#include "server/convert/shapes.h"

namespace skulk::cli {
namespace {

constexpr int kVersion = 1;
constexpr int64_t kMostValues = 10'000'000;

class Reader {
 public:
  explicit Reader(const std::string& path) : path_(path) {}

  Project Read(const JsonCursor& root) {
    root.AllowKeys({"version", "levels", "baseline", "scenarios"});
    for (const auto& [name, file] : root["levels"].Entries()) {
      root["levels"].Check(CheckLength(": a name", name));
      project_.levels[name] = LevelOf(file);
    }
    if (project_.levels.empty()) root["levels"].Fail(R"(give some, as {"name": "file"})");
    project_.baseline_path =
        root["baseline"]
            ? PathOf(root["baseline"])
            : std::filesystem::path(path_).replace_extension(".baseline.json").string();
    for (const auto& [name, given] : root["scenarios"].Entries()) {
      root["scenarios"].Check(CheckLength(": a name", name));
      project_.scenarios.push_back(ScenarioOf(name, given));
    }
    // It may keep only how its levels are imported.
    if (project_.scenarios.empty()) return std::move(project_);
    for (const auto& [name, file] : root["levels"].Entries()) {
      const auto runs_it = [&name = name](const PinnedScenario& scenario) {
        return std::ranges::count(scenario.levels, name) > 0;
      };
      if (std::ranges::none_of(project_.scenarios, runs_it))
        file.Fail("no scenario runs on it; add it to one, or remove it");
    }
    return std::move(project_);
  }

 private:
  // From the project file's folder, with the slashes of either system.
  std::string PathOf(const JsonCursor& given) const {
    return PathIn(path_.parent_path().string(), absl::StrReplaceAll(given.Text(), {{"\\", "/"}}));
  }

  LevelSource LevelOf(const JsonCursor& given) const {
    if (!given.json().is_object()) return {PathOf(given), {}, true};
    std::vector<std::string_view> keys = OptionNames();
    keys.insert(keys.begin(), "file");
    given.AllowKeys(keys);
    return {PathOf(given["file"]), ImportOptionsOf(given), true};
  }

  void ReadRouteOf(const JsonCursor& guard, v1::Patrol& patrol) const {
    const JsonCursor route = guard["route"];
    const JsonCursor file = guard["route_file"];
    if (!route == !file) guard.Fail("give one of route and route_file");
    if (file) {
      file.Check(Within(": ", ReadRoute(PathOf(file), patrol)));
    } else if (route.json().is_string()) {
      patrol.set_route_name(route.Text());
    } else {
      for (const JsonCursor& point : route.Items()) {
        *patrol.mutable_route()->add_points() = PointOf(point);
      }
    }
  }

  v1::Patrol GuardOf(const JsonCursor& given) const {
    given.AllowKeys({"route", "route_file", "speed", "point_seconds", "field_of_view", "range",
                     "headings", "pauses", "loop", "delay"});
    v1::Patrol patrol;
    ReadRouteOf(given, patrol);
    if (!given["speed"] == !given["point_seconds"]) {
      given.Fail("give a speed or, for a recorded trace, point_seconds");
    }
    if (const auto speed = given["speed"]) patrol.set_speed(speed.Number());
    if (const auto seconds = given["point_seconds"]) patrol.set_point_seconds(seconds.Number());
    if (const auto angle = given["field_of_view"]) {
      patrol.mutable_cone()->set_field_of_view(angle.Number());
    }
    if (const auto range = given["range"]) patrol.mutable_cone()->set_range(range.Number());
    if (const auto delay = given["delay"]) patrol.set_delay(delay.Number());
    if (given["headings"]) patrol.clear_headings();
    for (const JsonCursor& heading : given["headings"].Items())
      patrol.add_headings(heading.Number());
    for (const JsonCursor& each : given["pauses"].Items()) {
      each.AllowKeys({"point", "seconds", "heading"});
      v1::Pause& pause = *patrol.add_pauses();
      pause.set_point(each["point"].Count(UINT32_MAX));
      pause.set_seconds(each["seconds"].Number());
      if (const auto heading = each["heading"]) pause.set_heading(heading.Number());
    }
    if (const auto name = given["loop"]) {
      const absl::StatusOr<v1::Loop> loop = ParseLoop(name.Text());
      name.Check(Within(": ", loop.status()));
      patrol.set_loop(loop.value_or(v1::LOOP_UNSPECIFIED));
    }
    return patrol;
  }

  void ReadGuards(const JsonCursor& given, v1::Scenario& scenario) const {
    scenario.clear_patrols();
    for (const JsonCursor& guard : given.Items()) *scenario.add_patrols() = GuardOf(guard);
    if (scenario.patrols().empty()) given.Fail("give at least one");
  }

  v1::Scenario ClockOf(const JsonCursor& given) const {
    v1::Scenario scenario;
    scenario.set_step_seconds(given["step_seconds"].Number());
    if (const auto duration = given["duration"]) scenario.set_duration(duration.Number());
    ReadGuards(given["guards"], scenario);
    for (const auto& [key, on] : given["switches"].Entries()) {
      (*scenario.mutable_switches())[key] = on.Flag();
    }
    for (const JsonCursor& each : given["events"].Items()) {
      each.AllowKeys({"time", "key", "on"});
      v1::SwitchEvent& event = *scenario.add_events();
      event.set_time(each["time"].Number());
      event.set_key(each["key"].Text());
      event.set_on(each["on"].Flag());
    }
    return scenario;
  }

  static void ReadHiders(const JsonCursor& given, v1::AnalysisSpec& spec) {
    const JsonCursor hider = given["hider"];
    hider.AllowKeys({"speed", "radius", "crouches"});
    spec.mutable_hider()->set_speed(hider["speed"].Number());
    if (const auto radius = hider["radius"]) spec.mutable_hider()->set_radius(radius.Number());
    if (hider["crouches"] && hider["crouches"].Flag()) {
      spec.mutable_hider()->set_stance(v1::STANCE_CROUCHING);
    }
    const JsonCursor starts = given["starts"];
    starts.AllowKeys({"region", "reachable_from"});
    if (const auto region = starts["region"]; region.json().is_string()) {
      spec.mutable_starts()->set_region_name(region.Text());
    } else if (region) {
      *spec.mutable_starts()->mutable_region() = RegionOf(region);
    }
    if (const auto origin = starts["reachable_from"]; origin.json().is_string()) {
      spec.mutable_starts()->set_reachable_from_name(origin.Text());
    } else if (origin) {
      *spec.mutable_starts()->mutable_reachable_from() = PointOf(origin);
    }
    for (const JsonCursor& name : given["strategies"].Items())
      spec.add_strategies(StrategyOf(name));
    if (spec.strategies().empty()) {
      spec.add_strategies(v1::STRATEGY_STAND_STILL);
      spec.add_strategies(v1::STRATEGY_OPTIMAL);
    }
  }

  void ReadQuestions(const JsonCursor& given, v1::AnalysisSpec& spec) const {
    v1::Questions& questions = *spec.mutable_questions();
    if (const JsonCursor spots = given["spots"]) {
      spots.AllowKeys({"min_seconds", "min_area"});
      v1::SpotQuestion& question = *questions.mutable_spots();
      if (const auto seconds = spots["min_seconds"]) question.set_min_seconds(seconds.Number());
      if (const auto area = spots["min_area"]) question.set_min_area(area.Number());
    }
    if (const JsonCursor ambushes = given["ambushes"]) {
      ambushes.AllowKeys({"distance", "on_foot"});
      questions.mutable_ambushes()->set_distance(ambushes["distance"].Number());
      questions.mutable_ambushes()->set_on_foot(ambushes["on_foot"] && ambushes["on_foot"].Flag());
    }
    if (const auto budget = given["capacity_budget"]) {
      spec.mutable_capacity()->set_work_budget(budget.Count(INT64_MAX));
    }
    const JsonCursor doubts = given["uncertainty"];
    if (!doubts) return;
    doubts.AllowKeys(
        {"alternatives", "variations", "seed", "speed_spread", "pause_spread", "delay_spread"});
    v1::Uncertainty& uncertainty = *questions.mutable_uncertainty();
    for (const auto& [name, guards] : doubts["alternatives"].Entries()) {
      v1::NamedScenario& alternative = *uncertainty.add_alternatives();
      alternative.set_name(name);
      *alternative.mutable_scenario() = spec.scenario();
      ReadGuards(guards, *alternative.mutable_scenario());
    }
    if (const auto count = doubts["variations"])
      uncertainty.set_variations(count.Count(UINT32_MAX));
    if (const auto seed = doubts["seed"]) spec.set_seed(seed.Count(UINT64_MAX));
    if (const auto share = doubts["speed_spread"]) uncertainty.set_speed_spread(ShareOf(share));
    if (const auto share = doubts["pause_spread"]) uncertainty.set_pause_spread(ShareOf(share));
    if (const auto seconds = doubts["delay_spread"]) uncertainty.set_delay_spread(seconds.Number());
  }

  std::vector<std::string> LevelsOf(const JsonCursor& given) const {
    std::vector<std::string> names;
    for (const JsonCursor& each : given.Items()) {
      const std::string name = each.Text();
      if (!project_.levels.contains(name)) {
        each.Fail(Quoted(name) + " is not one of the project's levels");
      }
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (given && names.empty()) given.Fail("give at least one, or leave the key out for all");
    if (given) return names;
    for (const auto& entry : project_.levels) names.push_back(entry.first);
    return names;
  }

  PinnedScenario ScenarioOf(const std::string& name, const JsonCursor& given) const {
    given.AllowKeys({"levels", "step_seconds", "cell_size", "duration", "hider", "guards",
                     "switches", "events", "starts", "strategies", "spots", "ambushes",
                     "capacity_budget", "uncertainty", "budgets"});
    PinnedScenario scenario = {name, LevelsOf(given["levels"])};
    *scenario.spec.mutable_scenario() = ClockOf(given);
    scenario.spec.set_cell_size(given["cell_size"].Number());
    ReadHiders(given, scenario.spec);
    ReadQuestions(given, scenario.spec);
    for (const JsonCursor& budget : given["budgets"].Items()) {
      scenario.budgets.push_back(ReadBudget(budget, scenario.spec));
    }
    return scenario;
  }

  std::filesystem::path path_;
  Project project_;
};

void SpellOutSwitches(const v1::LevelDetails& level, v1::Scenario& scenario) {
  auto& switches = *scenario.mutable_switches();
  if (!switches.contains("*") || level.switches().contains("*")) return;
  const bool is_on = switches.at("*");
  switches.erase("*");
  for (const auto& entry : level.switches()) switches.insert({entry.first, is_on});
}

}  // namespace

v1::AnalysisSpec PinnedScenario::SpecOn(const v1::LevelDetails& level) const {
  v1::AnalysisSpec result = spec;
  SpellOutSwitches(level, *result.mutable_scenario());
  if (!result.questions().has_uncertainty()) return result;
  for (v1::NamedScenario& each :
       *result.mutable_questions()->mutable_uncertainty()->mutable_alternatives()) {
    SpellOutSwitches(level, *each.mutable_scenario());
  }
  return result;
}

absl::Status PinnedScenario::InFilesTerms(const absl::Status& status) const {
  const std::string message = MessageOf(status);
  if (!message.starts_with("spec.")) return status;
  std::vector<std::pair<std::string, std::string>> names = {
      {"spec.", ""},         {"scenario.", ""}, {"questions.", ""},
      {"patrols", "guards"}, {"cone.", ""},     {"_name", ""}};
  const size_t end = std::min(message.find(':'), message.size());
  std::string field = absl::StrReplaceAll(message.substr(0, end), names);
  for (size_t i = 0; i < budgets.size(); ++i) {
    const Quantity& quantity = budgets[i].quantity;
    const std::string path = fmt::format("paths[{}]", quantity.path);
    if (quantity.measure->IsOfPath() && field.starts_with(path)) {
      field.replace(0, path.size(), fmt::format("budgets[{}]", i));
    }
  }
  return Error(status.code(), "scenarios[{}].{}{}", Quoted(name), field, message.substr(end));
}

std::vector<std::string> Project::NamesOf(const std::string& level) const {
  if (levels.contains(level) && !FileExists(level)) return {level};
  std::vector<std::string> names;
  for (const auto& [name, source] : levels) {
    if (IsSameFile(source.path, level)) names.push_back(name);
  }
  return names;
}

absl::StatusOr<const PinnedScenario*> Project::ScenarioFor(const Options& options) const {
  if (scenarios.empty())
    return InvalidArgument("--project: it has no scenarios; give at least one");
  const std::string& name = options.pipeline.scenario;
  std::vector<std::string> given = NamesOf(options.level);
  std::ranges::copy(NamesOf(options.other_level), std::back_inserter(given));
  std::vector<const PinnedScenario*> fitting;
  for (const PinnedScenario& each : scenarios) {
    if (!name.empty() && each.name == name) return &each;
    if (given.empty() || std::ranges::find_first_of(given, each.levels) != given.end()) {
      fitting.push_back(&each);
    }
  }
  if (name.empty() && fitting.size() == 1) return fitting[0];
  const auto append_name = [](std::string* text, const PinnedScenario* each) {
    *text += Quoted(each->name);
  };
  return InvalidArgument("--scenario: give one of {}", absl::StrJoin(fitting, ", ", append_name));
}

absl::Status ReadJsonFile(const std::string& path,
                          absl::FunctionRef<void(const JsonCursor& root)> read) {
  SKULK_ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  const auto parse = [&]() -> absl::Status {
    SKULK_ASSIGN_OR_RETURN(const nlohmann::json json, ParseStrictJson(text, kMostValues));
    absl::Status status;
    const JsonCursor root(json, status);
    if (const JsonCursor version = root["version"]; version && version.json() != kVersion) {
      version.Check(Expected("1, the newest that this Skulk reads", version.json()));
    }
    read(root);
    return status;
  };
  return Within(path + ": ", parse());
}

absl::StatusOr<Project> ReadProject(const std::string& path) {
  Project project;
  SKULK_RETURN_IF_ERROR(
      ReadJsonFile(path, [&](const JsonCursor& root) { project = Reader(path).Read(root); }));
  return project;
}

}  // namespace skulk::cli
