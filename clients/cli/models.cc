#include "clients/cli/models.h"

#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include "clients/cli/arguments.h"
#include "clients/cli/files.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/formats/example_file.h"
#include "core/formats/text.h"
#include "core/perception/limits.h"

namespace skulk::cli {
namespace {

std::string DescribeScore(const v1::LabelScore& score) {
  if (score.examples() == 0) return "none";
  // Rounded down, so that a bar is never met by rounding.
  const int64_t hundredths = int64_t{10'000} * score.right() / score.examples();
  return fmt::format("{:.2f}% of {}", static_cast<double>(hundredths) / 100, score.examples());
}

}  // namespace

absl::StatusOr<std::string> ModelIdOf(Client& client, const std::string& file_or_id) {
  if (file_or_id.empty() || (file_or_id == "default" && !FileExists(file_or_id))) return "";
  if (!LooksLikeId(file_or_id)) {
    SKULK_ASSIGN_OR_RETURN(const auto imported, ImportFile(client, file_or_id, {}));
    return imported.model().id();
  }
  SKULK_RETURN_IF_ERROR(Within(file_or_id + ": is no file, and ", client.RequireLastingStore()));
  v1::ListModelsRequest request;
  request.set_id_prefix(Lower(file_or_id));
  SKULK_ASSIGN_OR_RETURN(const v1::ListModelsResponse found, client.ListAllModels(request));
  SKULK_RETURN_IF_ERROR(CheckOneFound("model", file_or_id, found.models_size()));
  return found.models(0).id();
}

absl::StatusOr<v1::ImportModelResponse> ImportFile(Client& client, const std::string& path,
                                                   v1::ImportModelRequest request) {
  SKULK_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path));
  // That is enough for the service to refuse it, and a whole file may be too much to send.
  bytes.resize(std::min<size_t>(bytes.size(), kMaxModelFileBytes + 1));
  request.set_onnx(std::move(bytes));
  absl::StatusOr<v1::ImportModelResponse> response = client.ImportModel(request);
  if (absl::string_view message = response.status().message();
      absl::ConsumePrefix(&message, "onnx")) {
    return absl::Status(response.status().code(), path + std::string(message));
  }
  if (!response.ok() || !response->created() || !request.name().empty()) return response;
  request.set_name(StemOf(path));
  SKULK_ASSIGN_OR_RETURN(const auto named, client.ImportModel(request));
  *response->mutable_model() = named.model();
  return response;
}

absl::Status ReadExamples(const std::string& path, std::optional<double> max_distance,
                          google::protobuf::RepeatedPtrField<v1::Example>* out) {
  SKULK_RETURN_IF_ERROR(CheckPositive("--max-distance", max_distance.value_or(1)));
  SKULK_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  const absl::StatusOr<ExampleFile> file = ReadExampleFile(bytes, max_distance);
  SKULK_RETURN_IF_ERROR(Within(path + ": ", file.status()));
  if (!file->unused_columns.empty()) {
    Remark(fmt::format("{}: left out the columns {}", path,
                       absl::StrJoin(file->unused_columns, ", ")));
  }
  for (const ExampleRow& row : file->rows) {
    v1::Example& example = *out->Add();
    example.mutable_cues()->set_distance(row.distance);
    example.mutable_cues()->set_bearing_degrees(row.bearing_degrees);
    example.mutable_cues()->set_sight(row.sight);
    example.set_label(row.label);
    example.set_episode(row.episode);
  }
  return absl::OkStatus();
}

Row RowOf(const v1::Notice& notice, const std::string& observer, const std::string& target) {
  return {observer,
          target,
          fmt::format("{:.2f}", notice.distance()),
          fmt::format("{:.0f}", notice.bearing()),
          fmt::format("{:.0f}%", 100 * notice.sight()),
          fmt::format("{:.2f}", notice.rate()),
          fmt::format("{:.2f}", notice.awareness())};
}

void PrintScores(const std::vector<std::pair<std::string, v1::ModelScore>>& scores) {
  std::vector<Row> rows = {{"examples", "loss", "noticed, right", "unnoticed, right"}};
  for (const auto& [name, score] : scores) {
    rows.push_back({name, fmt::format("{:.3g}", score.loss()), DescribeScore(score.noticed()),
                    DescribeScore(score.unnoticed())});
  }
  PrintTable("<>>>", rows);
}

void PrintTrainingSummary(const v1::TrainingSummary& summary) {
  const v1::TrainingOptions& options = summary.options();
  Print(fmt::format("\n{} in batches of {}, at a learning rate of {} with seed {}\n",
                    CountOf(options.epochs(), "epoch"), options.batch_size(),
                    options.learning_rate(), options.seed()));
  std::vector<std::pair<std::string, v1::ModelScore>> scores = {{"learnt", summary.learnt()}};
  if (summary.has_held_out()) {
    const v1::ModelScore& score = summary.held_out();
    if (summary.held_out_episodes() < score.noticed().examples() + score.unnoticed().examples()) {
      Print(fmt::format("{} of {} episodes were held out\n", summary.held_out_episodes(),
                        summary.episodes()));
    }
    scores.emplace_back("held out", score);
  }
  Print("\n");
  PrintScores(scores);
  for (const v1::LabelScore& score : {summary.learnt().noticed(), summary.learnt().unnoticed()}) {
    if (2 * score.right() >= score.examples()) continue;
    Remark(
        "warning: one label was hardly learnt; try a lower --learning-rate, more --epochs, or more "
        "examples of it");
  }
}

}  // namespace skulk::cli
