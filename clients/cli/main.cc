// skulk, the command line: its commands and their flags.
#include <CLI/CLI.hpp>

#include "clients/cli/commands.h"
#include "server/flags.h"

namespace skulk::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", VersionText());
    app_.require_subcommand(0, 1);
    app_.footer(
        "Without --server, each command runs the service in its own process. Try:\n"
        "  skulk analyze examples/warehouse.json --image hiding.png");
    AddSharedFlags(app_, "");
    AddLevelCommands();
    AddVisibilityCommands();
    AddMatchCommands();
    AddAnalyzeCommand();
    AddJobCommands();
  }

  int Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : 2;
    }
    if (command_ != nullptr) return cli::Run(command_, options_);
    std::cerr << app_.help();
    return 2;
  }

 private:
  // They may stand before the command or after it; an empty group hides them from the help.
  void AddSharedFlags(CLI::App& app, const std::string& group) {
    app.add_option("--server", options_.server, "A skulkd to use [$SKULK_SERVER]")
        ->type_name("HOST:PORT")
        ->group(group);
    app.add_option("--store", options_.local.store,
                   "Without a server: a database that keeps levels and jobs [$SKULK_STORE]")
        ->type_name("FILE")
        ->group(group);
    app.add_flag("--json", options_.json, "Print JSON instead of tables")->group(group);
  }

  CLI::App& Add(CLI::App& parent, const std::string& name, const std::string& help,
                Command command) {
    CLI::App& app = *parent.add_subcommand(name, help);
    app.callback([this, command] { command_ = command; });
    AddSharedFlags(app, "Options");
    return app;
  }

  CLI::App& AddOnLevel(CLI::App& parent, const std::string& name, const std::string& help,
                       Command command) {
    CLI::App& app = Add(parent, name, help, command);
    app.add_option("LEVEL", options_.level,
                   "A file (Skulk's JSON, WKT or Moving AI), or the start of a stored level's id")
        ->required();
    return app;
  }

  CLI::App& AddOnJob(CLI::App& parent, const std::string& name, const std::string& help,
                     Command command) {
    CLI::App& app = Add(parent, name, help, command);
    app.add_option("JOB", options_.job, "The job's id")->required();
    return app;
  }

  // Each use of the flag takes one value, so that it cannot swallow a positional.
  static CLI::Option* AddRepeated(CLI::App& app, const std::string& name, const std::string& type,
                                  std::vector<std::string>& values, const std::string& help) {
    return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  }

  void AddLabels(CLI::App& app, const std::string& help) {
    AddRepeated(app, "--label", "KEY=VALUE", options_.labels, help);
  }

  void AddConeFlags(CLI::App& app) {
    ObserverOptions& observers = options_.observers;
    app.add_option("--fov", observers.field_of_view, "Field of view in degrees [360]")
        ->group("Observers");
    app.add_option("--range", observers.range, "How far an observer sees [unlimited]")
        ->group("Observers");
  }

  void AddNpcFlags(CLI::App& app) {
    app.add_option("--npc-speed", options_.match.npc_speed, "In units a second")->required();
    app.add_option("--radius", options_.hider.radius, "Of the NPC's body [0]");
  }

  void AddSightFlags(CLI::App& app, const std::string& switch_type,
                     const std::string& switch_help) {
    AddConeFlags(app);
    ObserverOptions& observers = options_.observers;
    for (CLI::Option* option : {
             app.add_option("--heading", observers.heading, "Face this way: degrees from +x to +y"),
             AddRepeated(app, "--switch", switch_type, observers.switches, switch_help),
             app.add_flag("--crouch", observers.crouch, "Hiders crouch, so low cover hides them"),
         }) {
      option->group("Observers");
    }
  }

  void AddPatrolFlags(CLI::App& app, const std::string& step_default) {
    AddRepeated(app, "--route", "FILE|NAME", options_.observers.routes,
                "WKT, CSV or one of the level's routes; repeat it for more observers [the level's]")
        ->group("Observers");
    app.add_option("--step", options_.observers.step,
                   "How far an observer walks in a step of 0.2 s [" + step_default + "]")
        ->group("Observers");
    AddSightFlags(app, "KEY=on|off[@SECONDS]",
                  "Put a switchable barrier in place, or take it away");
  }

  void AddCrowdFlags(CLI::App& app) {
    CrowdOptions& crowds = options_.crowds;
    for (CLI::Option* option : {
             AddRepeated(app, "--crowds", "NAME,...", crowds.rules,
                         "Hiders who share no cell: forward, reverse, random")
                 ->delimiter(','),
             app.add_flag("--capacity", crowds.capacity, "Find the most who can all stay hidden"),
             app.add_option("--capacity-budget", crowds.capacity_budget,
                            "Give bounds once its searches have visited so many cells [1000000000]")
                 ->needs("--capacity"),
             app.add_option("--seed", crowds.seed, "For the random crowd [0]"),
         }) {
      option->group("Crowds");
    }
  }

  CLI::Option* AddWidth(CLI::App& app) {
    return app.add_option("--width", options_.result.width, "Of pictures, in pixels [1280]")
        ->check(CLI::Range(kLeastImageWidth, kMaxImageWidth).description(""));
  }

  void AddResultFlags(CLI::App& app) {
    ResultOptions& result = options_.result;
    for (CLI::Option* option : {
             app.add_option("--report", result.report, "Write all of it as one HTML page")
                 ->type_name("FILE"),
             app.add_option("--csv", result.csv, "Write every table as CSV")->type_name("FOLDER"),
             app.add_option("--image", result.image, "Write a heat map: .png or .svg")
                 ->type_name("FILE"),
             app.add_option("--map", result.map,
                            "Which: survival [this], spots, walking, never_seen, ambushes, "
                            "least_speed, survived_share, bottlenecks")
                 ->type_name("NAME")
                 ->needs("--image"),
             app.add_option("--plot", result.plot, "Write the survivor curves: .png or .svg")
                 ->type_name("FILE"),
             AddWidth(app),
             app.add_option("--survival", result.survival, "Write each start's survival as CSV")
                 ->type_name("FILE"),
             app.add_option("--crowd-paths", result.crowd_paths, "Write the crowds' paths as CSV")
                 ->type_name("FILE"),
             app.add_option("--path-from", result.path_from,
                            "Give the path of the hider from there")
                 ->type_name("X,Y"),
             app.add_option("--show", result.show, "Whose image, survival and path [optimal]")
                 ->type_name("STRATEGY"),
         }) {
      option->group("Results");
    }
  }

  CLI::App& AddGroup(const std::string& name, const std::string& help) {
    CLI::App& group = *app_.add_subcommand(name, help);
    AddSharedFlags(group, "");
    return *group.require_subcommand(0, 1);
  }

  void AddLevelCommands() {
    CLI::App& level = AddGroup("level", "Check, store and list levels");
    CLI::App& submit = Add(level, "submit", "Check, repair and store a level", SubmitLevel);
    submit.add_option("FILE", options_.level, "Skulk's JSON, WKT or Moving AI")->required();
    submit.add_option("--name", options_.name, "For people [the file's]");
    AddLabels(submit, "Attach a label");
    AddResourceFlags(submit, options_.local, "Without a server");
    AddOnLevel(level, "get", "Describe a level, with its repairs and warnings", GetLevel);
    AddLabels(Add(level, "list", "List the stored levels", ListLevels),
              "Only those with this label");
    AddOnLevel(level, "download", "Write a level as Skulk's JSON", DownloadLevel)
        .add_option("-o,--output", options_.output, "Instead of printing it")
        ->type_name("FILE");
    AddOnLevel(level, "delete", "Delete a stored level", DeleteLevel)
        .add_flag("--force", options_.force, "Delete its analyses too");

    CLI::App& warm =
        AddOnLevel(level, "warm", "Prepare a server for a match on a level", WarmLevel);
    AddNpcFlags(warm);
    warm.add_flag("--crouch", options_.observers.crouch, "The NPCs crouch");
    AddConeFlags(warm);
    warm.add_option("--pace", options_.match.pace, "The observers' usual speed [any]")
        ->group("Observers");
    warm.add_option("--analysis", options_.job, "One that ticks will name as their known patrol")
        ->type_name("JOB");
  }

  void AddVisibilityCommands() {
    CLI::App& views =
        AddOnLevel(app_, "visibility", "Show what is seen at each step of a route", ShowVisibility);
    AddPatrolFlags(views, "each point is a step");
    views.add_flag("--shadows", options_.shadows, "Also give the shadow polygons");
    views.add_option("--arc-tolerance", options_.arc_tolerance,
                     "How far polygons may stray from a range's arc, as a share of it [0.001]");
    AddResourceFlags(views, options_.local, "Without a server");

    CLI::App& lines =
        AddOnLevel(app_, "line-of-sight", "Say whether points are seen from one", ShowLinesOfSight);
    lines.add_option("--from", options_.from, "The observer")->type_name("X,Y")->required();
    AddRepeated(lines, "--to", "X,Y", options_.targets, "A target; repeat it for more")->required();
    AddSightFlags(lines, "KEY=on|off", "Put a switchable barrier in place, or take it away");
  }

  void AddMatchCommands() {
    AddOnLevel(app_, "tick", "Say where each NPC of one tick should move", PlayTick)
        .add_option("REQUEST", options_.match.request, "A file with a TickRequest as JSON")
        ->required();

    CLI::App& cover =
        AddOnLevel(app_, "cover", "Find the best places to hide from here", FindCover);
    cover.add_option("--from", options_.from, "The NPC")->type_name("X,Y")->required();
    AddNpcFlags(cover);
    AddRepeated(cover, "--candidate", "X,Y", options_.targets,
                "A spot of your own to rank; repeat it for more");
    cover.add_option("--count", options_.match.count, "How many spots [3, or every candidate]");
    cover.add_option("--max-seconds", options_.match.max_seconds, "To reach a spot [10]");
    AddRepeated(cover, "--observer", "X,Y", options_.match.observers, "Repeat it for more")
        ->required()
        ->group("Observers");
    AddSightFlags(cover, "KEY=on|off", "Put a switchable barrier in place, or take it away");
  }

  void AddAnalyzeCommand() {
    CLI::App& app =
        AddOnLevel(app_, "analyze", "Find how well anyone can hide from a patrol", Analyze);
    AddPatrolFlags(app, "from the level's size; with --reach, each point is a step");
    HiderOptions& hider = options_.hider;
    for (CLI::Option* option : {
             app.add_option("--speed", hider.speed, "As a ratio to the observer's [1]"),
             app.add_option("--reach", hider.reach, "How far it goes in a step")
                 ->excludes("--speed"),
             app.add_option("--radius", hider.radius, "Of its body [0]"),
             app.add_option("--cell", hider.cell, "The grid's spacing [a third of the reach]"),
             AddRepeated(app, "--strategies", "NAME,...", hider.strategies,
                         "stand_still and optimal [both], lookahead, simple_greedy, max_shadow, "
                         "shadow_centering, hybrid")
                 ->delimiter(','),
             app.add_option("--centering-weights", hider.centering_weights,
                            "Of nearest edge, farthest edge and nearest vertex [1,0.5,0.2]")
                 ->type_name("A,B,C")
                 ->delimiter(',')
                 ->allow_extra_args(false),
             app.add_option("--region", hider.region, "Start only in a WKT polygon or named region")
                 ->type_name("FILE|NAME"),
             app.add_option("--reachable-from", hider.reachable_from,
                            "Start only where it could walk from a point")
                 ->type_name("X,Y|NAME"),
         }) {
      option->group("Hider");
    }
    AddCrowdFlags(app);
    AddResultFlags(app);
    AddLabels(app, "Attach a label to the job");
    app.add_option("--request-id", options_.request_id, "The same id again makes no second job");
    app.add_flag("--detach", options_.detach, "Print the job's id and leave it to the server")
        ->excludes("--report", "--csv", "--image", "--plot", "--survival", "--crowd-paths",
                   "--path-from", "--show");
    AddResourceFlags(app, options_.local, "Without a server");
  }

  void AddJobCommands() {
    CLI::App& job = AddGroup("job", "Follow analyses, and read their results");
    CLI::App& list = Add(job, "list", "List the jobs, newest first", ListJobs);
    list.add_option("--level", options_.level, "Only this level's");
    list.add_option("--state", options_.state, "queued, running, succeeded, failed or cancelled");
    AddLabels(list, "Only those with this label");
    AddOnJob(job, "get", "Describe a job", GetJob);
    AddOnJob(job, "watch", "Wait for a job to end; Ctrl-C leaves it running", WatchJob);
    AddResultFlags(AddOnJob(job, "result", "Wait for a job, and show its result", ShowJobResult));
    AddOnJob(job, "cancel", "Stop a job", CancelJob);
    AddOnJob(job, "delete", "Stop a job, and delete it with its result", DeleteJob);
  }

  CLI::App app_{"Skulk says what observers see in a level, and how well anyone can hide.", "skulk"};
  Options options_;
  Command command_ = nullptr;
};

}  // namespace
}  // namespace skulk::cli

int main(int argc, char** argv) {
  try {
    return skulk::cli::CommandLine().Run(argc, argv);
  } catch (const std::exception& exception) {
    std::cerr << "skulk: " << exception.what() << '\n';
    return 1;
  }
}
