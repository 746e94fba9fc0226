#include <fmt/core.h>

#include "clients/cli/commands.h"

namespace skulk::cli {
namespace {

using Names = std::vector<std::pair<std::string, std::string>>;

void AddPatrols(const ObserverOptions& observers, Names& names) {
  for (size_t i = 0; i < observers.routes.size(); ++i) {
    names.emplace_back(fmt::format("scenario.patrols[{}].route:", i), observers.routes[i] + ":");
  }
  for (size_t i = 0; i < observers.guards.size(); ++i) {
    const std::string field = fmt::format("scenario.patrols[{}].", observers.routes.size() + i);
    const std::string flag = fmt::format("--guard {}: ", observers.guards[i]);
    names.emplace_back(field + "cone.field_of_view", flag + "fov");
    names.emplace_back(field + "cone.", flag);
    names.emplace_back(field, flag);
  }
  for (size_t i = 0; i < observers.switches.size(); ++i) {
    names.emplace_back(fmt::format("scenario.events[{}].key:", i), "--switch:");
  }
}

void AddQuestions(const QuestionOptions& questions, Names& names) {
  const std::vector<AskedPath>& paths = questions.paths;
  for (size_t i = 0; i < paths.size(); ++i) {
    names.emplace_back(fmt::format("questions.paths[{}].deadline:", i), "--deadline:");
    for (const char* field : {"from", "from_name", "to", "to_name", "to_region", "name"}) {
      names.emplace_back(fmt::format("questions.paths[{}].{}:", i, field), paths[i].flag + ":");
    }
  }
  for (size_t i = 0; i < questions.compared_routes.size(); ++i) {
    names.emplace_back(
        fmt::format("questions.comparison.scenarios[{}].scenario.patrols[0].route:", i + 1),
        questions.compared_routes[i] + ":");
  }
  for (size_t i = 0; i < questions.alternative_routes.size(); ++i) {
    names.emplace_back(
        fmt::format("questions.uncertainty.alternatives[{}].scenario.patrols[0].route:", i),
        questions.alternative_routes[i] + ":");
  }
}

void AddPerception(const PerceptionOptions& perception, Names& names) {
  for (size_t i = 0; i < perception.cues.size(); ++i) {
    names.emplace_back(fmt::format("cues[{}].", i), fmt::format("--cues {}: ", perception.cues[i]));
  }
  names.insert(names.end(), {{"examples:", perception.examples + ":"},
                             {"options.hidden_layers:", "--layers:"},
                             {"options.epochs:", "--epochs:"},
                             {"options.batch_size:", "--batch:"},
                             {"options.learning_rate:", "--learning-rate:"},
                             {"options.held_out_share:", "--held-out:"},
                             {"episodes:", "--episodes:"},
                             {"steps:", "--steps:"},
                             {"radius:", "--radius:"},
                             {"max_distance:", "--max-distance:"},
                             {"distance:", "--distance:"},
                             {"plot:", "--only:"},
                             {"targets[0].radius:", "--radius:"},
                             {"perception.max_distance:", "--max-distance:"},
                             {"perception.least_rate:", "--least-rate:"},
                             {"perception.gain:", "--gain:"}});
}

}  // namespace

std::string InUsersTerms(std::string message, const Options& options) {
  if (message.starts_with("spec.")) message.erase(0, 5);
  Names names = {{"definition.", options.level + ": "}, {"strategy:", "--show:"}};
  AddPatrols(options.observers, names);
  AddQuestions(options.questions, names);
  AddPerception(options.perception, names);
  for (size_t i = 0; i < options.match.observers.size(); ++i) {
    names.emplace_back(fmt::format("observers[{}].position:", i), "--observer:");
  }
  const Names flags = {{"cell_size:", "--cell:"},
                       {"grid_shift:", "--grid-shift:"},
                       {"hider.radius:", "--radius:"},
                       {"starts.region:", "--region:"},
                       {"starts.region_name:", "--region:"},
                       {"starts.reachable_from:", "--reachable-from:"},
                       {"starts.reachable_from_name:", "--reachable-from:"},
                       {"scenario.duration:", "--duration:"},
                       {"scenario.switches:", "--switch:"},
                       {"switches:", "--switch:"},
                       {"scenario.patrols[0].cone.field_of_view:", "--fov:"},
                       {"scenario.patrols[0].cone.range:", "--range:"},
                       {"scenario.patrols[0].route:", "the level's route:"},
                       {"questions.spots.min_seconds:", "--spot-seconds:"},
                       {"questions.spots.min_area:", "--spot-area:"},
                       {"questions.ambushes.distance:", "--ambush:"},
                       {"questions.comparison.speeds:", "--speed:"},
                       {"questions.comparison.radii:", "--radius:"},
                       {"questions.uncertainty.variations:", "--variations:"},
                       {"questions.uncertainty.speed_spread:", "--speed-spread:"},
                       {"questions.uncertainty.pause_spread:", "--pause-spread:"},
                       {"questions.uncertainty.delay_spread:", "--delay-spread:"},
                       {"lines[0].observer.cone.field_of_view:", "--fov:"},
                       {"lines[0].observer.cone.range:", "--range:"},
                       {"lines[0].observer.position:", "--from:"},
                       {"observers[0].cone.field_of_view:", "--fov:"},
                       {"observers[0].cone.range:", "--range:"},
                       {"observers[0].pace:", "--pace:"},
                       {"npc.position:", "--from:"},
                       {"npc.speed:", "--npc-speed:"},
                       {"npc.radius:", "--radius:"},
                       {"npcs[0].speed:", "--npc-speed:"},
                       {"npcs[0].radius:", "--radius:"},
                       {"max_steps:", "--max-steps:"},
                       {"report.episode:", "--replay:"},
                       {"tactics:", "--tactics:"},
                       {"seekers:", "--seekers:"},
                       {"seeker.speed:", "the seeker's speed in units a second:"},
                       {"seeker.radius:", "--seeker-radius:"},
                       {"seeker.turn_rate:", "--turn-rate:"},
                       {"seeker.give_up_seconds:", "--give-up:"},
                       {"cone.field_of_view:", "--fov:"},
                       {"cone.range:", "--range:"},
                       {"hider.strategy:", "--strategy:"},
                       {"count:", "--count:"},
                       {"max_seconds:", "--max-seconds:"},
                       {"analysis_ids[0]:", "--analysis:"},
                       {"arc_tolerance:", "--arc-tolerance:"},
                       {"start:", "--path-from:"},
                       {"map:", "--map:"},
                       {"hider.speed:", "the hider's speed in units a second:"},
                       {"scenario.patrols[0].speed:", "the observer's speed in units a second:"},
                       {"labels:", "--label:"},
                       {"priority:", "--priority:"},
                       {"request_id:", "--request-id:"},
                       {"id: ", ""}};
  // With a project, these came from its file.
  if (options.pipeline.project.empty()) names.insert(names.end(), flags.begin(), flags.end());
  for (const auto& [field, name] : names) {
    if (message.starts_with(field)) return name + message.substr(field.size());
  }
  return message;
}

}  // namespace skulk::cli
