#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/files.h"
#include "clients/cli/level_source.h"
#include "clients/cli/models.h"
#include "clients/cli/progress.h"
#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk::cli {
namespace {

std::string ShapeOf(const v1::Model& model) { return absl::StrJoin(model.summary().widths(), "-"); }

void PrintModel(const v1::Model& model) {
  PrintFacts({{"Id", model.id()},
              {"Name", model.name()},
              {"Labels", Describe(model.labels())},
              {"Network", fmt::format("{}, with {} weights and biases", ShapeOf(model),
                                      model.summary().parameters())},
              {"Inputs", "distance (0 to 1), bearing (radians), sight (0 to 1)"}});
  if (model.summary().has_training()) PrintTrainingSummary(model.summary().training());
}

absl::Status ShowModel(Client& client, const std::string& id, bool json) {
  SKULK_ASSIGN_OR_RETURN(const v1::GetModelResponse response, client.GetModel(id));
  if (json) {
    PrintJson(response);
  } else {
    PrintModel(response.model());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> StoredModelIdOf(Client& client, const std::string& file_or_id) {
  SKULK_ASSIGN_OR_RETURN(std::string id, ModelIdOf(client, file_or_id));
  if (!id.empty()) return id;
  return InvalidArgument(
      "the default model is built in, not stored; it can be exported, evaluated or plotted");
}

// All but the id.
absl::StatusOr<v1::RenderModelRequest> PlotRequest(const std::string& flag,
                                                   const Options& options) {
  v1::RenderModelRequest request;
  SKULK_ASSIGN_OR_RETURN(const v1::ImageFormat format, ImageFormatOf(flag, options.result.image));
  request.set_format(format);
  v1::ModelPlot plot = v1::MODEL_PLOT_UNSPECIFIED;
  v1::ModelPlot_Parse("MODEL_PLOT_" + absl::AsciiStrToUpper(options.perception.plot), &plot);
  request.set_plot(plot);
  if (options.result.width) request.set_width(*options.result.width);
  if (options.perception.distance) request.set_distance(*options.perception.distance);
  return request;
}

absl::StatusOr<v1::CreateTrainingRequest> TrainingRequest(const Options& options) {
  const PerceptionOptions& given = options.perception;
  v1::CreateTrainingRequest request;
  request.set_name(options.name.empty() ? StemOf(given.examples) : options.name);
  request.set_request_id(options.request_id);
  request.set_priority(options.priority);
  SKULK_RETURN_IF_ERROR(ParseLabels(options.labels, *request.mutable_labels()));
  v1::TrainingOptions& wanted = *request.mutable_options();
  wanted.mutable_hidden_layers()->Add(given.layers.begin(), given.layers.end());
  if (given.epochs) wanted.set_epochs(*given.epochs);
  if (given.batch_size) wanted.set_batch_size(*given.batch_size);
  if (given.learning_rate) wanted.set_learning_rate(*given.learning_rate);
  if (given.held_out_share) wanted.set_held_out_share(*given.held_out_share);
  wanted.set_seed(given.seed);
  SKULK_RETURN_IF_ERROR(
      ReadExamples(given.examples, given.max_distance, request.mutable_examples()));
  return request;
}

// Gives the model's id. Ctrl-C cancels the job.
absl::StatusOr<std::string> RunTraining(Client& client, const v1::CreateTrainingRequest& request) {
  InterruptHandler interrupts;
  SKULK_ASSIGN_OR_RETURN(const v1::Training queued, client.CreateTraining(request));
  interrupts.OnInterrupt([&client, id = queued.id()] { client.CancelTraining(id).IgnoreError(); });
  if (client.RequireLastingStore().ok()) Remark("started job " + queued.id());
  SKULK_ASSIGN_OR_RETURN(const v1::Training ended, AwaitTraining(client, queued.id()));
  SKULK_RETURN_IF_ERROR(StatusOf(ended));
  return ended.model_id();
}

absl::Status ParseCues(const std::string& text, v1::Cues* out) {
  std::vector<double> numbers;
  for (const absl::string_view part : absl::StrSplit(text, ',')) {
    numbers.push_back(ParseNumber(Trim(std::string(part))).value_or(NAN));
  }
  if (numbers.size() != 3 || std::isnan(numbers[0] + numbers[1] + numbers[2])) {
    return InvalidArgument("--cues: expected DISTANCE,DEGREES,SIGHT, but found {}", Quoted(text));
  }
  out->set_distance(numbers[0]);
  out->set_bearing_degrees(numbers[1]);
  out->set_sight(numbers[2]);
  return absl::OkStatus();
}

absl::Status ScoreModel(Client& client, const Options& options) {
  const PerceptionOptions& given = options.perception;
  v1::ScoreModelRequest request;
  SKULK_RETURN_IF_ERROR(
      ReadExamples(given.examples, given.max_distance, request.mutable_examples()));
  SKULK_ASSIGN_OR_RETURN(*request.mutable_id(), ModelIdOf(client, given.model));
  SKULK_ASSIGN_OR_RETURN(const v1::ScoreModelResponse response, client.ScoreModel(request));
  if (options.json) {
    PrintJson(response);
  } else {
    PrintScores({{"all", response.score()}});
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SimulateExamples(Client& client, const Options& options) {
  const PerceptionOptions& given = options.perception;
  SKULK_RETURN_IF_ERROR(CheckWritable(options.output));
  v1::SimulateExamplesRequest request;
  request.set_rule(given.rule == "inverse" ? v1::LABEL_RULE_INVERSE : v1::LABEL_RULE_REGULAR);
  if (given.episodes) request.set_episodes(*given.episodes);
  if (given.steps) request.set_steps(*given.steps);
  if (given.radius) request.set_radius(*given.radius);
  if (given.max_distance) request.set_max_distance(*given.max_distance);
  request.set_seed(given.seed);
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, OpenAndWarn(client, options));
  request.set_level_id(open.level.id());
  SKULK_ASSIGN_OR_RETURN(const auto response, client.SimulateExamples(request));

  if (options.json) PrintJson(response);
  std::string table = "episode,distance,bearing_degrees,sight,label\n";
  for (const v1::Example& example : response.examples()) {
    const v1::Cues& cues = example.cues();
    table += fmt::format("{},{},{},{},{}\n", example.episode(), cues.distance(),
                         cues.bearing_degrees(), cues.sight(), example.label());
  }
  if (!options.output.empty()) return Save(options.output, table);
  if (!options.json) Print(table);
  return absl::OkStatus();
}

absl::Status TrainModel(Client& client, const Options& options) {
  if (options.detach) SKULK_RETURN_IF_ERROR(client.RequireServerToDetach());
  SKULK_ASSIGN_OR_RETURN(v1::RenderModelRequest plot, PlotRequest("--plot", options));
  for (const std::string& path : {options.output, options.result.image}) {
    SKULK_RETURN_IF_ERROR(CheckWritable(path));
  }
  SKULK_ASSIGN_OR_RETURN(const v1::CreateTrainingRequest request, TrainingRequest(options));
  if (options.detach) {
    SKULK_ASSIGN_OR_RETURN(const v1::Training job, client.CreateTraining(request));
    Print((options.json ? JsonOf(job) : job.id()) + "\n");
    return absl::OkStatus();
  }
  SKULK_ASSIGN_OR_RETURN(const std::string id, RunTraining(client, request));
  SKULK_RETURN_IF_ERROR(ShowModel(client, id, options.json));
  if (!options.output.empty()) {
    SKULK_RETURN_IF_ERROR(Save(options.output, client.ExportModel(id)));
  } else if (!client.RequireLastingStore().ok()) {
    Remark("the model is not kept; give -o FILE, --store FILE or --server HOST:PORT");
  }
  if (options.result.image.empty()) return absl::OkStatus();
  plot.set_id(id);
  return Save(options.result.image, client.RenderModel(plot));
}

absl::Status ImportModel(Client& client, const Options& options) {
  v1::ImportModelRequest request;
  request.set_name(options.name);
  SKULK_RETURN_IF_ERROR(ParseLabels(options.labels, *request.mutable_labels()));
  SKULK_ASSIGN_OR_RETURN(const auto response,
                         ImportFile(client, options.perception.model, request));
  if (options.json) {
    PrintJson(response);
  } else {
    PrintModel(response.model());
  }
  if (const absl::Status lasting = client.RequireLastingStore(); !lasting.ok()) {
    Remark("the model is sound, but " + MessageOf(lasting));
  }
  return absl::OkStatus();
}

absl::Status ExportModel(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const std::string id, ModelIdOf(client, options.perception.model));
  return Save(options.output, client.ExportModel(id));
}

absl::Status GetModel(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const std::string id, StoredModelIdOf(client, options.perception.model));
  return ShowModel(client, id, options.json);
}

absl::Status ListModels(Client& client, const Options& options) {
  v1::ListModelsRequest request;
  SKULK_RETURN_IF_ERROR(ParseLabels(options.labels, *request.mutable_labels()));
  SKULK_ASSIGN_OR_RETURN(const v1::ListModelsResponse response, client.ListAllModels(request));
  std::vector<Row> rows = {{"id", "name", "network", "source", "stored", "labels"}};
  for (const v1::Model& model : response.models()) {
    rows.push_back({ShortId(model.id()), model.name(), ShapeOf(model),
                    model.summary().has_training() ? "trained" : "imported",
                    Describe(model.create_time()), Describe(model.labels())});
  }
  PrintJsonOrTable(options.json, response, "<<<<<<", rows);
  return absl::OkStatus();
}

absl::Status DeleteModel(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const std::string id, StoredModelIdOf(client, options.perception.model));
  SKULK_RETURN_IF_ERROR(client.DeleteModel(id));
  Print(options.json ? "{}\n" : fmt::format("Deleted model {}\n", ShortId(id)));
  return absl::OkStatus();
}

absl::Status EvaluateModel(Client& client, const Options& options) {
  const PerceptionOptions& given = options.perception;
  if (!given.examples.empty()) return ScoreModel(client, options);
  if (given.cues.empty())
    return InvalidArgument("give --cues DISTANCE,DEGREES,SIGHT or --examples FILE");
  v1::EvaluateModelRequest request;
  for (const std::string& text : given.cues)
    SKULK_RETURN_IF_ERROR(ParseCues(text, request.add_cues()));
  SKULK_ASSIGN_OR_RETURN(*request.mutable_id(), ModelIdOf(client, given.model));
  SKULK_ASSIGN_OR_RETURN(const v1::EvaluateModelResponse response, client.EvaluateModel(request));
  std::vector<Row> rows = {{"distance", "bearing", "sight", "rate"}};
  for (int i = 0; i < response.rates_size(); ++i) {
    const v1::Cues& cues = request.cues(i);
    rows.push_back({fmt::format("{}", cues.distance()), fmt::format("{}", cues.bearing_degrees()),
                    fmt::format("{}", cues.sight()), fmt::format("{:.6f}", response.rates(i))});
  }
  PrintJsonOrTable(options.json, response, ">>>>", rows);
  return absl::OkStatus();
}

absl::Status PlotModel(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(v1::RenderModelRequest request, PlotRequest("--image", options));
  SKULK_ASSIGN_OR_RETURN(*request.mutable_id(), ModelIdOf(client, options.perception.model));
  return Save(options.result.image, client.RenderModel(request));
}

}  // namespace skulk::cli
