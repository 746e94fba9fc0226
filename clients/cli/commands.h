// One function for each command.
#pragma once

#include <absl/status/status.h>

#include <variant>

#include "clients/cli/options.h"

namespace skulk::cli {

class Client;

using ServiceCommand = absl::Status (*)(Client&, const Options&);
using FileCommand = absl::Status (*)(const Options&);
using Command = std::variant<ServiceCommand, FileCommand>;

absl::Status InspectLevel(const Options& options);
absl::Status ConvertLevel(const Options& options);
absl::Status SubmitLevel(Client& client, const Options& options);
absl::Status GetLevel(Client& client, const Options& options);
absl::Status ListLevels(Client& client, const Options& options);
absl::Status DownloadLevel(Client& client, const Options& options);
absl::Status DeleteLevel(Client& client, const Options& options);

absl::Status ShowVisibility(Client& client, const Options& options);
absl::Status ShowLinesOfSight(Client& client, const Options& options);

absl::Status PlayTick(Client& client, const Options& options);
absl::Status Replay(Client& client, const Options& options);
absl::Status Seek(Client& client, const Options& options);
absl::Status FindCover(Client& client, const Options& options);
absl::Status WarmLevel(Client& client, const Options& options);
absl::Status PinLevel(Client& client, const Options& options);
absl::Status UnpinLevel(Client& client, const Options& options);
absl::Status ListPins(Client& client, const Options& options);

absl::Status Analyze(Client& client, const Options& options);
absl::Status Diff(Client& client, const Options& options);
absl::Status Check(Client& client, const Options& options);

absl::Status GetJob(Client& client, const Options& options);
absl::Status ListJobs(Client& client, const Options& options);
absl::Status WatchJob(Client& client, const Options& options);
absl::Status ShowJobResult(Client& client, const Options& options);
absl::Status CancelJob(Client& client, const Options& options);
absl::Status DeleteJob(Client& client, const Options& options);

absl::Status ShowPerception(Client& client, const Options& options);
absl::Status SimulateExamples(Client& client, const Options& options);
absl::Status TrainModel(Client& client, const Options& options);
absl::Status ImportModel(Client& client, const Options& options);
absl::Status ExportModel(Client& client, const Options& options);
absl::Status GetModel(Client& client, const Options& options);
absl::Status ListModels(Client& client, const Options& options);
absl::Status DeleteModel(Client& client, const Options& options);
absl::Status EvaluateModel(Client& client, const Options& options);
absl::Status PlotModel(Client& client, const Options& options);

absl::Status GetTraining(Client& client, const Options& options);
absl::Status ListTrainings(Client& client, const Options& options);
absl::Status WatchTraining(Client& client, const Options& options);
absl::Status CancelTraining(Client& client, const Options& options);
absl::Status DeleteTraining(Client& client, const Options& options);

// For a command that has said all there is to say, and must not exit with 0.
absl::Status EndQuietly(int exit_code);

// The service names the fields of its requests; the user typed flags and files.
std::string InUsersTerms(std::string message, const Options& options);

// Connects if need be, runs the command and reports any error. Returns the exit code.
int Run(Command command, const Options& options);

}  // namespace skulk::cli
