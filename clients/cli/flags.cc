#include "clients/cli/flags.h"

#include <CLI/CLI.hpp>
#include <span>

#include "server/flags.h"

namespace skulk::cli {
namespace {

CLI::Option* AddNumbers(CLI::App& app, const std::string& name, const std::string& type,
                        std::vector<double>& values, const std::string& help) {
  return app.add_option(name, values, help)
      ->type_name(type)
      ->delimiter(',')
      ->allow_extra_args(false);
}

void AddHiderFlags(CLI::App& app, HiderOptions& hider) {
  Group("Hider",
        {AddNumbers(app, "--speed", "V,...", hider.speeds,
                    "As a ratio to the observer's; several are compared [1]"),
         AddNumbers(app, "--reach", "D,...", hider.reaches, "How far it goes in a step")
             ->excludes("--speed"),
         AddNumbers(app, "--radius", "R,...", hider.radii, "Of its body; several are compared [0]"),
         app.add_option("--cell", hider.cell, "The grid's spacing [a third of the reach]"),
         app.add_option("--grid-shift", hider.grid_shift, "Move the grid by shares of a cell [0,0]")
             ->type_name("X,Y"),
         app.add_option("--region", hider.region, "Start only in a WKT polygon or named region")
             ->type_name("FILE|NAME"),
         app.add_option("--reachable-from", hider.reachable_from,
                        "Start only where it could walk from a point")
             ->type_name("X,Y|NAME")});
}

void AddUncertaintyFlags(CLI::App& app, QuestionOptions& asked) {
  Group("Other patrols",
        {AddRepeated(app, "--compare-route", "FILE|NAME", asked.compared_routes,
                     "Compare with one observer on this route instead"),
         AddRepeated(app, "--or-route", "FILE|NAME", asked.alternative_routes,
                     "Find the share of routes survived, if this one is as likely"),
         app.add_option("--variations", asked.variations,
                        "Find the share survived of so many seeded timings"),
         app.add_option("--speed-spread", asked.speed_spread,
                        "In those, a speed is off by up to this share")
             ->needs("--variations"),
         app.add_option("--pause-spread", asked.pause_spread, "A pause is off by up to this share")
             ->needs("--variations"),
         app.add_option("--delay-spread", asked.delay_spread,
                        "A patrol is early or late by up to so many seconds")
             ->needs("--variations")});
}

void AddStrategyFlags(CLI::App& app, Options& options) {
  CrowdOptions& crowds = options.crowds;
  Group("Strategies and crowds",
        {AddRepeated(app, "--strategies", "NAME,...", options.hider.strategies,
                     "stand_still and optimal [both], lookahead, simple_greedy, max_shadow, "
                     "shadow_centering, hybrid")
             ->delimiter(','),
         AddNumbers(app, "--centering-weights", "A,B,C", options.hider.centering_weights,
                    "Of nearest edge, farthest edge and nearest vertex [1,0.5,0.2]"),
         AddRepeated(app, "--crowds", "NAME,...", crowds.rules,
                     "Hiders who share no cell: forward, reverse, random")
             ->delimiter(','),
         app.add_flag("--capacity", crowds.capacity, "Find the most who can all stay hidden"),
         app.add_option("--capacity-budget", crowds.capacity_budget,
                        "Give bounds once its searches have made so many visits [1000000000]")
             ->needs("--capacity"),
         app.add_option("--seed", crowds.seed, "For the random crowd and the variations [0]")});
}

void AddQuestionFlags(CLI::App& app, QuestionOptions& asked) {
  const auto add_path = [&](const std::string& flag, AskedPath::Kind kind, const std::string& type,
                            const std::string& help) {
    const auto note = [&asked, flag, kind](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) asked.paths.push_back({kind, flag, text});
    };
    return app.add_option_function<std::vector<std::string>>(flag, note, help)
        ->type_name(type)
        ->allow_extra_args(false);
  };
  using enum AskedPath::Kind;
  Group("Questions",
        {app.add_flag("--spots", asked.spots, "Find and rank the hiding spots"),
         app.add_option("--spot-seconds", asked.spot_seconds,
                        "Only those that last so long [half the scenario]"),
         app.add_option("--spot-area", asked.spot_area, "Only those at least so large [0]"),
         app.add_flag("--never-seen", asked.never_seen, "Find the floor that is never seen"),
         app.add_option("--ambush", asked.ambush,
                        "Find where to wait unseen until an observer is so near"),
         app.add_flag("--on-foot", asked.on_foot, "Measure that by walking, not through walls")
             ->needs("--ambush"),
         app.add_flag("--least-speed", asked.least_speed,
                      "Find the least speed at which each start lasts"),
         add_path("--longest-from", kLongestLived, "X,Y|NAME", "Find the longest-lived path"),
         add_path("--least-walk-from", kLeastWalking, "X,Y|NAME", "Find the shortest of those"),
         add_path("--sneak", kEarliestArrival, "FROM:TO",
                  "Find the earliest unseen arrival at a point or a region"),
         app.add_option("--deadline", asked.deadline, "For that, in seconds [the scenario's end]")
             ->needs("--sneak"),
         app.add_flag("--strict", asked.strict,
                      "--sneak and --longest-from must stay hidden between steps too"),
         app.add_flag("--recheck", asked.recheck,
                      "Sample how much else stays hidden between steps")});
}

}  // namespace

CLI::Option* AddRepeated(CLI::App& app, const std::string& name, const std::string& type,
                         std::vector<std::string>& values, const std::string& help) {
  return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void AddConeFlags(CLI::App& app, ObserverOptions& observers) {
  Group("Observers",
        {app.add_option("--fov", observers.field_of_view, "Field of view in degrees [360]"),
         app.add_option("--range", observers.range, "How far an observer sees [unlimited]")});
}

void AddSightFlags(CLI::App& app, ObserverOptions& observers, const std::string& switch_type) {
  AddConeFlags(app, observers);
  Group("Observers",
        {app.add_option("--heading", observers.heading, "Face this way: degrees from +x to +y"),
         AddRepeated(app, "--switch", switch_type, observers.switches,
                     "Put a switchable barrier in place, or take it away"),
         app.add_flag("--crouch", observers.crouch, "Hiders crouch, so low cover hides them")});
}

void AddPatrolFlags(CLI::App& app, ObserverOptions& observers, const std::string& step_default) {
  Group("Observers",
        {AddRepeated(
             app, "--route", "FILE|NAME", observers.routes,
             "WKT, CSV or one of the level's routes; repeat it for more observers [the level's]"),
         AddRepeated(app, "--guard", "ROUTE,KEY=VALUE,...", observers.guards,
                     "An observer with its own speed (a ratio), fov, range, heading, delay, "
                     "loop=circuit|back_and_forth and pause=POINT:SECONDS[@HEADING]"),
         app.add_option("--step", observers.step,
                        "How far an observer walks in a step of 0.2 s [" + step_default + "]"),
         app.add_option("--duration", observers.duration, "In seconds [the longest patrol's]")});
  AddSightFlags(app, observers, "KEY=on|off[@SECONDS]");
}

void AddAnalysisFlags(CLI::App& app, Options& options) {
  const size_t first_pinned = app.get_options().size();
  AddPatrolFlags(app, options.observers,
                 "from the level's size; with --reach, each point is a step");
  AddHiderFlags(app, options.hider);
  AddUncertaintyFlags(app, options.questions);
  const std::vector<CLI::Option*> pinned = app.get_options();
  AddStrategyFlags(app, options);
  AddQuestionFlags(app, options.questions);

  PipelineOptions& pipeline = options.pipeline;
  const auto take_project = [&pipeline, pinned, first_pinned](const std::string& path) {
    pipeline.project = path;
    for (const CLI::Option* option : std::span(pinned).subspan(first_pinned)) {
      if (option->count() > 0) throw CLI::ExcludesError("--project", option->get_name());
    }
  };
  Group("From a project",
        {app.add_option_function<std::string>("--project", take_project,
                                              "Take the observers and the hider from its scenario")
             ->type_name("FILE"),
         app.add_option("--scenario", pipeline.scenario, "Which, if several run on the level")
             ->type_name("NAME")
             ->needs("--project")});
}

void AddSimulationFlags(CLI::App& app, PerceptionOptions& given) {
  Group(
      "Play",
      {app.add_option("--rule", given.rule,
                      "Label as noticed what is unoccluded and in front, or neither [regular]")
           ->check(CLI::IsMember({"regular", "inverse"})),
       app.add_option("--episodes", given.episodes, "How many [500]"),
       app.add_option("--steps", given.steps, "In each; a step gives one example [100]"),
       app.add_option("--radius", given.radius, "Of the bodies [a 200th of the level's diagonal]"),
       app.add_option("--max-distance", given.max_distance,
                      "That counts as 1 [half of that diagonal]"),
       app.add_option("--seed", given.seed, "The same one gives the same play [0]")});
}

void AddTrainingFlags(CLI::App& app, PerceptionOptions& given) {
  Group("Training",
        {app.add_option("--layers", given.layers, "The units of each hidden layer [16,32,64]")
             ->type_name("N,...")
             ->delimiter(',')
             ->allow_extra_args(false),
         app.add_option("--epochs", given.epochs, "Passes over the examples [for 30,000 batches]"),
         app.add_option("--batch", given.batch_size, "Examples in a batch [64]"),
         app.add_option("--learning-rate", given.learning_rate, "At its peak [0.005]"),
         app.add_option("--held-out", given.held_out_share, "The share to test on [0.2]"),
         app.add_option("--seed", given.seed, "The same one gives the same model [0]")});
}

void AddSeekFlags(CLI::App& app, Options& options) {
  SeekOptions& seek = options.seek;
  ObserverOptions& observers = options.observers;
  Group("Episodes",
        {app.add_option("--episodes", seek.episodes, "Each begins as sight is lost [200]"),
         app.add_option("--seed", seek.seed, "Every tactic gets the same episodes from it [0]"),
         app.add_option("--max-steps", seek.max_steps, "What no find counts as [500]"),
         app.add_option("--report", options.result.report,
                        "Write the scores and a replay as one HTML page")
             ->type_name("FILE"),
         app.add_option("--replay", seek.replay, "The episode to replay, from 0 [a typical one]")
             ->needs("--report")});
  Group(
      "Seekers",
      {AddRepeated(app, "--tactics", "NAME,...", seek.tactics,
                   "sweep, highest_cell and last_known [all]")
           ->delimiter(','),
       app.add_option("--seekers", seek.seekers, "How many search together [1]"),
       app.add_flag("--separate-maps", seek.has_separate_maps, "Each keeps its own map"),
       app.add_flag("--known-map", seek.knows_map, "They have the level's map from the start"),
       app.add_option("--step", observers.step,
                      "How far one walks in a step of 0.2 s [from the level's size]"),
       app.add_option("--turn-rate", seek.turn_rate, "In degrees a second [360]"),
       app.add_option("--fov", observers.field_of_view, "Field of view in degrees [90]"),
       app.add_option("--range", observers.range,
                      "How far one sees [a quarter of the level's diagonal]"),
       app.add_option("--seeker-radius", seek.seeker_radius, "Of its body [0]"),
       app.add_option("--give-up", seek.give_up_seconds,
                      "Explore instead after so many seconds [never]"),
       app.add_option("--cell", options.hider.cell, "Of their maps [from the level's size]"),
       app.add_flag("--gradual", seek.is_gradual, "They notice by a perception model, not at once"),
       AddModelFlag(app, options.perception),
       app.add_option("--max-distance", options.perception.max_distance,
                      "That counts as 1 for the model [their range]")});
  Group("Hider",
        {app.add_option("--strategy", seek.strategy,
                        "max_shadow [this], stand_still, simple_greedy, shadow_centering, hybrid, "
                        "lookahead, optimal")
             ->type_name("NAME"),
         app.add_option("--speed", seek.speed, "As a ratio to a seeker's [0.8]"),
         app.add_option("--radius", options.match.radius, "Of its body [0]"),
         app.add_flag("--crouch", observers.crouch, "It crouches, so low cover hides it")});
}

CLI::Option* AddModelFlag(CLI::App& app, PerceptionOptions& given) {
  return app
      .add_option("--model", given.model, "An ONNX file, or the start of a stored model's id")
      ->type_name("MODEL");
}

void AddAttentionFlags(CLI::App& app, PerceptionOptions& given) {
  Group("Noticing",
        {AddModelFlag(app, given),
         app.add_option("--max-distance", given.max_distance, "That counts as 1 [200]"),
         app.add_option("--seconds", given.seconds, "How long they have looked [0.1]"),
         app.add_option("--least-rate", given.least_rate,
                        "Awareness rises at rates above this [0.2]"),
         app.add_option("--gain", given.gain, "By so much a second, at a rate of 1 [5]")});
}

CLI::Option* AddWidthFlag(CLI::App& app, ResultOptions& result) {
  return app.add_option("--width", result.width, "Of pictures, in pixels [1280]")
      ->check(CLI::Range(kLeastImageWidth, kMaxImageWidth).description(""));
}

void AddPictureFlags(CLI::App& app, ResultOptions& result, const std::string& image_help) {
  Group("Results",
        {app.add_option("--image", result.image, image_help + ": .png or .svg")->type_name("FILE"),
         AddWidthFlag(app, result),
         app.add_option("--show", result.show, "Whose survival [optimal]")->type_name("STRATEGY")});
}

void AddResultFlags(CLI::App& app, ResultOptions& result) {
  Group("Results",
        {app.add_option("--report", result.report, "Write all of it as one HTML page")
             ->type_name("FILE"),
         app.add_option("--csv", result.csv, "Write every table as CSV")->type_name("FOLDER"),
         app.add_option("--plot", result.plot, "Write the survivor curves: .png or .svg")
             ->type_name("FILE")});
  AddPictureFlags(app, result, "Write a heat map");
  Group("Results",
        {app.add_option("--map", result.map,
                        "The image's: survival [this], spots, walking, never_seen, ambushes, "
                        "least_speed, survived_share, bottlenecks")
             ->type_name("NAME")
             ->needs("--image"),
         app.add_option("--survival", result.survival, "Write each start's survival as CSV")
             ->type_name("FILE"),
         app.add_option("--crowd-paths", result.crowd_paths, "Write the crowds' paths as CSV")
             ->type_name("FILE"),
         app.add_option("--path-from", result.path_from, "Give the path of the hider from there")
             ->type_name("X,Y")});
}

}  // namespace skulk::cli
