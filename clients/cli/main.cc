// skulk, the command line: its commands and their flags.
#include <CLI/CLI.hpp>

#include "clients/cli/commands.h"
#include "clients/cli/flags.h"
#include "server/flags.h"

namespace skulk::cli {
namespace {

CLI::Option* AddFile(CLI::App& app, const std::string& name, std::string& path,
                     const std::string& help) {
  return app.add_option(name, path, help)->type_name("FILE");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", VersionText());
    app_.require_subcommand(0, 1);
    app_.footer(
        "Without --server, each command runs the service in its own process. Try:\n"
        "  skulk analyze examples/warehouse.json --image hiding.png");
    AddSharedFlags(app_, "Options");
    AddLevelCommands();
    AddVisibilityCommands();
    AddMatchCommands();
    AddReplayCommand();
    AddAnalyzeCommand();
    AddCheckCommand();
    AddDiffCommand();
    AddJobCommands();
    AddPerceiveCommand();
    AddModelCommands();
    AddTrainingCommands();
  }

  int Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : 2;
    }
    if (command_) return cli::Run(*command_, options_);
    std::cerr << app_.help();
    return 2;
  }

 private:
  // They may stand before the command or after it; an empty group hides them from the help.
  void AddSharedFlags(CLI::App& app, const std::string& group) {
    ConnectionOptions& given = options_.connection;
    app.add_option("--server", given.server,
                   "A skulkd to use; https:// before it for TLS [$SKULK_SERVER]")
        ->type_name("HOST:PORT")
        ->group(group);
    AddFile(app, "--store", given.store,
            "Without a server: a database that keeps levels and jobs [$SKULK_STORE]")
        ->group(group);
    const std::string shown = &app == &app_ ? "With a server" : "";
    AddFile(app, "--token-file", given.token_file, "Holds a token [$SKULK_TOKEN is one]")
        ->group(shown);
    AddFile(app, "--tls-ca", given.tls_ca,
            "Signed the server's certificate [$SKULK_TLS_CA, or the system's]")
        ->group(shown);
    AddFile(app, "--tls-cert", given.tls_cert, "For mutual TLS [$SKULK_TLS_CERT]")->group(shown);
    AddFile(app, "--tls-key", given.tls_key, "Its key [$SKULK_TLS_KEY]")->group(shown);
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
                   "A file, with any flags of level inspect, or the start of a stored level's id")
        ->required();
    AddImportFlags(app, options_.import, false);
    return app;
  }

  CLI::App& AddOnJob(CLI::App& parent, const std::string& name, const std::string& help,
                     Command command) {
    CLI::App& app = AboutStore(Add(parent, name, help, command));
    app.add_option("JOB", options_.job, "The job's id")->required();
    return app;
  }

  // Marks a command that only reads or deletes what is stored.
  CLI::App& AboutStore(CLI::App& app) {
    return *app.preparse_callback([this](size_t /*arguments*/) { options_.is_about_store = true; });
  }

  CLI::App& AddList(CLI::App& parent, const std::string& help, Command command) {
    CLI::App& app = AboutStore(Add(parent, "list", help, command));
    AddLabels(app, "Only those with this label");
    return app;
  }

  CLI::App& AddJobList(CLI::App& parent, const std::string& help, Command command) {
    CLI::App& app = AddList(parent, help, command);
    app.add_option("--state", options_.state, "queued, running, succeeded, failed or cancelled");
    return app;
  }

  // Returns the flag --detach.
  CLI::Option* AddJobFlags(CLI::App& app) {
    AddPriority(app);
    app.add_option("--request-id", options_.request_id, "The same id again makes no second job");
    return app.add_flag("--detach", options_.detach,
                        "Print the job's id and leave it to the server");
  }

  void AddLocalFlags(CLI::App& app) { AddResourceFlags(app, options_.local, "Without a server"); }

  void AddName(CLI::App& app) {
    app.add_option("--name", options_.name, "For people [the file's]");
  }

  void AddLabels(CLI::App& app, const std::string& help) {
    AddRepeated(app, "--label", "KEY=VALUE", options_.labels, help);
  }

  void AddNpcFlags(CLI::App& app) {
    app.add_option("--npc-speed", options_.match.npc_speed, "In units a second")->required();
    app.add_option("--radius", options_.match.radius, "Of the NPC's body [0]");
  }

  CLI::App& AddGroup(const std::string& name, const std::string& help) {
    CLI::App& group = *app_.add_subcommand(name, help);
    AddSharedFlags(group, "");
    return *group.require_subcommand(0, 1);
  }

  CLI::App& AddOnFile(CLI::App& parent, const std::string& name, const std::string& help,
                      Command command) {
    CLI::App& app = Add(parent, name, help, command);
    app.add_option("FILE", options_.level,
                   "glTF, GLB, OBJ, Tiled, LDtk, PNG, an ASCII grid, SVG, Universal VTT, GeoJSON, "
                   "WKT, Moving AI or Skulk's JSON")
        ->required();
    AddImportFlags(app, options_.import, true);
    return app;
  }

  void AddImportCommands(CLI::App& level) {
    CLI::App& inspect = AddOnFile(level, "inspect",
                                  "List what a file holds, and what would be walls", InspectLevel);
    AddFile(inspect, "--image", options_.result.image, "Draw the level: .png or .svg");
    AddWidthFlag(inspect, options_.result);
    AddRepeated(inspect, "--route", "FILE", options_.observers.routes,
                "Draw it too: WKT or CSV; repeat it for more")
        ->needs("--image");
    CLI::App& convert = AddOnFile(level, "convert", "Write a file as Skulk's JSON", ConvertLevel);
    AddFile(convert, "-o,--output", options_.output, "Instead of printing it");
    AddName(convert);
    for (CLI::App* app : {&inspect, &convert}) {
      AddFile(*app, "--project", options_.pipeline.project, "Read it as this project does");
      AddCrossingsFlag(*app, options_.local.budgets);
    }
  }

  void AddLevelCommands() {
    CLI::App& level = AddGroup("level", "Import, check, store and list levels");
    AddImportCommands(level);
    CLI::App& submit = AddOnFile(level, "submit", "Check, repair and store a level", SubmitLevel);
    AddName(submit);
    AddLabels(submit, "Attach a label");
    AddLocalFlags(submit);
    AddOnLevel(level, "get", "Describe a level, with its repairs and warnings", GetLevel);
    AddList(level, "List the stored levels", ListLevels);
    AddFile(AddOnLevel(level, "download", "Write a level as Skulk's JSON", DownloadLevel),
            "-o,--output", options_.output, "Instead of printing it");
    AboutStore(AddOnLevel(level, "delete", "Delete a stored level", DeleteLevel))
        .add_flag("--force", options_.force, "Delete its analyses too");

    AddWarmFlags(AddOnLevel(level, "warm", "Prepare a server for a match on a level", WarmLevel));
    AddWarmFlags(
        AddOnLevel(level, "pin", "Keep a level warm on every replica, and undeleted", PinLevel));
    AboutStore(AddOnLevel(level, "unpin", "Take a level's pin away", UnpinLevel));
    AboutStore(Add(level, "pins", "List the pinned levels", ListPins));
  }

  void AddWarmFlags(CLI::App& app) {
    AddNpcFlags(app);
    app.add_flag("--crouch", options_.observers.crouch, "The NPCs crouch");
    AddConeFlags(app, options_.observers);
    app.add_option("--pace", options_.match.pace, "The observers' usual speed [any]")
        ->group("Observers");
    app.add_option("--analysis", options_.job, "One that ticks will name as their known patrol")
        ->type_name("JOB");
    app.get_option("--npc-speed")->required(false);
    AddFile(app, "--request", options_.match.request,
            "A WarmLevelRequest as JSON, for seekers or several kinds of NPC")
        ->excludes("--npc-speed");
    for (const char* flag : {"--radius", "--crouch", "--fov", "--range", "--pace"}) {
      app.get_option(flag)->needs("--npc-speed");
    }
  }

  void AddPriority(CLI::App& app) {
    app.add_option("--priority", options_.priority, "In a server's queue, from -100 to 100 [0]");
  }

  void AddVisibilityCommands() {
    CLI::App& views =
        AddOnLevel(app_, "visibility", "Show what is seen at each step of a route", ShowVisibility);
    AddPatrolFlags(views, options_.observers, "each point is a step");
    views.add_flag("--shadows", options_.shadows, "Also give the shadow polygons");
    views.add_option("--arc-tolerance", options_.arc_tolerance,
                     "How far polygons may stray from a range's arc, as a share of it [0.001]");
    AddLocalFlags(views);

    CLI::App& lines =
        AddOnLevel(app_, "line-of-sight", "Say whether points are seen from one", ShowLinesOfSight);
    lines.add_option("--from", options_.from, "The observer")->type_name("X,Y")->required();
    AddRepeated(lines, "--to", "X,Y", options_.targets, "A target; repeat it for more")->required();
    AddSightFlags(lines, options_.observers, "KEY=on|off");
  }

  void AddMatchCommands() {
    CLI::App& tick =
        AddOnLevel(app_, "tick", "Say where each NPC and seeker of one tick should move", PlayTick);
    tick.add_option("REQUEST", options_.match.request, "A file with a TickRequest as JSON")
        ->required();
    AddModelFlag(tick, options_.perception);

    CLI::App& seek = AddOnLevel(app_, "seek", "Measure how soon seekers find a hider again", Seek);
    AddSeekFlags(seek, options_);
    AddLocalFlags(seek);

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
    AddSightFlags(cover, options_.observers, "KEY=on|off");
  }

  void AddReplayCommand() {
    CLI::App& app =
        Add(app_, "replay", "Run a game's recorded ticks again, and explain each move", Replay);
    app.footer("Exits with 0 if every answer is as recorded, 1 if any differs, and 2 on an error.");
    ReplayOptions& given = options_.replay;
    app.add_option("RECORDING", given.recording, "A file that a client library saved")->required();
    AddFile(app, "--report", options_.result.report, "Write one HTML page that plays the ticks");
    app.add_option("--first-tick", given.first_tick, "The first to draw")->needs("--report");
    app.add_option("--last-tick", given.last_tick, "The last to draw")->needs("--report");
    app.add_option("--level", options_.level,
                   "Instead of the recording's: a file, or the start of a stored level's id")
        ->type_name("LEVEL");
    AddImportFlags(app, options_.import, false);
    AddModelFlag(app, options_.perception);
    AddLocalFlags(app);
  }

  void AddAnalyzeCommand() {
    CLI::App& app =
        AddOnLevel(app_, "analyze", "Find how well anyone can hide from a patrol", Analyze);
    AddAnalysisFlags(app, options_);
    AddResultFlags(app, options_.result);
    AddLabels(app, "Attach a label to the job");
    AddJobFlags(app)->excludes("--report", "--csv", "--image", "--plot", "--survival",
                               "--crowd-paths", "--path-from", "--show");
    AddLocalFlags(app);
  }

  void AddCheckCommand() {
    CLI::App& app = Add(app_, "check", "Hold a project's levels against their budgets", Check);
    app.footer(
        "Exits with 0 if all pass, 1 if any fails, 3 if any is undecided, and 2 on an error.");
    PipelineOptions& pipeline = options_.pipeline;
    app.add_option("PROJECT", pipeline.project, "The project file")->required();
    AddRepeated(app, "--only", "NAME", pipeline.only,
                "A level, a scenario or LEVEL:SCENARIO; repeat it for more [all]");
    AddPriority(app);
    app.add_flag("--accept", pipeline.accept, "Write what is measured as the new baseline");
    app.add_option("--cache", pipeline.cache, "Keep results there, and do no work twice")
        ->type_name("FOLDER");
    AddFile(app, "--junit", pipeline.junit, "Write the verdicts as JUnit XML");
    AddFile(app, "-o,--output", options_.output, "Write them as JSON");
    AddFile(app, "--html", pipeline.html, "Write them as one page, the worst first");
    app.add_option("--reports", pipeline.reports, "Write an HTML report of each scenario")
        ->type_name("FOLDER");
    AddLocalFlags(app);
  }

  void AddDiffCommand() {
    CLI::App& app = Add(app_, "diff", "Say how a change to a level changed the hiding in it", Diff);
    app.add_option("OLD", options_.level, "A file, or the start of a stored level's id")
        ->required();
    app.add_option("NEW", options_.other_level, "Likewise")->required();
    AddImportFlags(app, options_.import, false);
    AddPriority(app);
    app.add_flag("--jobs", options_.are_jobs, "OLD and NEW are the ids of two finished analyses");
    AddAnalysisFlags(app, options_);
    AddPictureFlags(app, options_.result, "Draw where it changed");
    AddLocalFlags(app);
  }

  void AddJobCommands() {
    CLI::App& job = AddGroup("job", "Follow analyses, and read their results");
    CLI::App& list = AddJobList(job, "List the jobs, newest first", ListJobs);
    list.add_option("--level", options_.level, "Only this level's");
    AddImportFlags(list, options_.import, false);
    AddOnJob(job, "get", "Describe a job", GetJob);
    AddOnJob(job, "watch", "Wait for a job to end; Ctrl-C leaves it running", WatchJob);
    AddResultFlags(AddOnJob(job, "result", "Wait for a job, and show its result", ShowJobResult),
                   options_.result);
    AddOnJob(job, "cancel", "Stop a job", CancelJob);
    AddOnJob(job, "delete", "Stop a job, and delete it with its result", DeleteJob);
  }

  void AddPerceiveCommand() {
    CLI::App& app =
        AddOnLevel(app_, "perceive", "Say how fast observers notice targets", ShowPerception);
    AddRepeated(app, "--target", "X,Y", options_.targets, "Repeat it for more")->required();
    app.add_option("--radius", options_.perception.radius, "Of each target's body [0]");
    AddRepeated(app, "--observer", "X,Y[@HEADING]", options_.match.observers, "Repeat it for more")
        ->required()
        ->group("Observers");
    AddSightFlags(app, options_.observers, "KEY=on|off");
    AddAttentionFlags(app, options_.perception);
  }

  CLI::App& AddOnModel(CLI::App& parent, const std::string& name, const std::string& help,
                       Command command) {
    CLI::App& app = Add(parent, name, help, command);
    app.add_option("MODEL", options_.perception.model,
                   "An ONNX file, the start of a stored model's id, or default")
        ->required();
    return app;
  }

  void AddTrainCommand(CLI::App& model) {
    CLI::App& app = Add(model, "train", "Fit a model to labelled examples", TrainModel);
    app.add_option("EXAMPLES", options_.perception.examples,
                   "CSV with distance, bearing, sight, label and perhaps episode")
        ->required();
    AddFile(app, "-o,--output", options_.output, "Write the model as ONNX");
    AddFile(app, "--plot", options_.result.image, "Write its three plots: .png or .svg");
    AddExampleUnits(app);
    AddName(app);
    AddLabels(app, "Attach a label to the job and the model");
    AddJobFlags(app)->excludes("--output", "--plot");
    AddTrainingFlags(app, options_.perception);
    AddLocalFlags(app);
  }

  CLI::Option* AddExampleUnits(CLI::App& app) {
    return app.add_option("--max-distance", options_.perception.max_distance,
                          "The file's distances are not shares, and this one counts as 1");
  }

  void AddModelCommands() {
    PerceptionOptions& given = options_.perception;
    CLI::App& model = AddGroup("model", "Train, import and inspect models of what a guard notices");
    CLI::App& examples =
        AddOnLevel(model, "examples", "Label simulated play by a rule, as CSV", SimulateExamples);
    AddFile(examples, "-o,--output", options_.output, "Instead of printing them");
    AddSimulationFlags(examples, given);
    AddTrainCommand(model);

    CLI::App& import = Add(model, "import", "Check and store a model", ImportModel);
    import.add_option("FILE", given.model, "ONNX, whose bearing is in radians")->required();
    AddName(import);
    AddLabels(import, "Attach a label");
    AddFile(AddOnModel(model, "export", "Write a model as ONNX", ExportModel), "-o,--output",
            options_.output, "Where")
        ->required();
    AddOnModel(model, "get", "Describe a model, and how well it learnt", GetModel).alias("show");
    AddList(model, "List the stored models", ListModels);
    AboutStore(AddOnModel(model, "delete", "Delete a stored model", DeleteModel));

    CLI::App& evaluate =
        AddOnModel(model, "evaluate", "Give a model's rates, or its score", EvaluateModel);
    AddRepeated(evaluate, "--cues", "DISTANCE,DEGREES,SIGHT", given.cues, "Repeat it for more");
    AddFile(evaluate, "--examples", given.examples, "Score it on these")->excludes("--cues");
    AddExampleUnits(evaluate)->needs("--examples");

    CLI::App& plot = AddOnModel(model, "plot", "Draw what a model learnt", PlotModel);
    AddFile(plot, "-o,--image", options_.result.image, "Where: .png or .svg")->required();
    plot.add_option("--only", given.plot, "One of the plots [all that it has]")
        ->check(CLI::IsMember({"predictions", "loss", "grid"}));
    plot.add_option("--distance", given.distance, "At which the grid is drawn, 0 to 1 [0.25]");
    AddWidthFlag(plot, options_.result);
  }

  void AddTrainingCommands() {
    CLI::App& training = AddGroup("training", "Follow the jobs that train models");
    AddJobList(training, "List them, newest first", ListTrainings);
    AddOnJob(training, "get", "Describe one", GetTraining);
    AddOnJob(training, "watch", "Wait for one to end; Ctrl-C leaves it running", WatchTraining);
    AddOnJob(training, "cancel", "Stop one", CancelTraining);
    AddOnJob(training, "delete", "Stop one and delete it; its model stays", DeleteTraining);
  }

  CLI::App app_{"Skulk says what observers see in a level, and how well anyone can hide.", "skulk"};
  Options options_;
  std::optional<Command> command_;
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
