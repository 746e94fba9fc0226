#include <absl/strings/ascii.h>
#include <google/protobuf/util/time_util.h>

#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/level_source.h"
#include "clients/cli/models.h"
#include "clients/cli/output.h"
#include "clients/cli/progress.h"
#include "clients/cli/results.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

template <typename Job>
std::string StateOf(const Job& job) {
  if (job.state() != v1::JOB_STATE_RUNNING) return StateName(job.state());
  return fmt::format("running, {:.0f}%", 100 * job.progress());
}

template <typename Job>
std::string RunTimeOf(const Job& job) {
  using google::protobuf::util::TimeUtil;
  if (!job.has_start_time() || !job.has_end_time()) return "";
  const int64_t microseconds = TimeUtil::DurationToMicroseconds(job.end_time() - job.start_time());
  return fmt::format("{:.2f} s", static_cast<double>(microseconds) / 1e6);
}

Row SubjectOf(const v1::Analysis& job) { return {"Level", job.level_id()}; }
Row SubjectOf(const v1::Training& job) { return {"Model", job.model_id()}; }

void PrintSummary(const v1::Analysis& job) {
  Print("\n");
  PrintOutcomes(job.summary());
}

void PrintSummary(const v1::Training& job) { PrintTrainingSummary(job.summary()); }

template <typename Job>
void PrintJob(const Job& job, bool json) {
  if (json) {
    PrintJson(job);
    return;
  }
  PrintFacts({{"Job", job.id()},
              SubjectOf(job),
              {"Labels", Describe(job.labels())},
              {"State", StateOf(job)},
              {"Priority", job.priority() == 0 ? "" : std::to_string(job.priority())},
              {"Created", Describe(job.create_time())},
              {"Ran for", RunTimeOf(job)},
              {"Attempts", job.attempts() > 1 ? std::to_string(job.attempts()) : ""},
              {"Failure", job.failure().message()}});
  if (job.has_summary()) PrintSummary(job);
}

template <typename Request>
absl::Status ReadFilter(const Options& options, Request& request) {
  v1::JobState state = v1::JOB_STATE_UNSPECIFIED;
  if (!options.state.empty() &&
      !v1::JobState_Parse("JOB_STATE_" + absl::AsciiStrToUpper(options.state), &state)) {
    return InvalidArgument(
        "--state: expected queued, running, succeeded, failed or cancelled, but found {}",
        Quoted(options.state));
  }
  request.set_state(state);
  return ParseLabels(options.labels, *request.mutable_labels());
}

template <typename Jobs>
std::vector<Row> TableOf(const Jobs& jobs, const std::string& subject) {
  std::vector<Row> rows = {{"job", subject, "state", "created", "ran for", "labels"}};
  for (const auto& job : jobs) {
    rows.push_back({job.id(), ShortId(SubjectOf(job)[1]), StateOf(job), Describe(job.create_time()),
                    RunTimeOf(job), Describe(job.labels())});
  }
  return rows;
}

// Prints the job that `call` gives for the command's id.
template <typename Call>
absl::Status Show(Client& client, const Options& options, Call call) {
  SKULK_ASSIGN_OR_RETURN(const auto job, std::invoke(call, client, options.job));
  PrintJob(job, options.json);
  return absl::OkStatus();
}

template <typename Await>
absl::Status Watch(Client& client, const Options& options, Await await) {
  SKULK_ASSIGN_OR_RETURN(const auto job, await(client, options.job));
  PrintJob(job, options.json);
  return StatusOf(job);
}

absl::Status Delete(Client& client, const Options& options,
                    absl::Status (Client::*call)(const std::string&)) {
  SKULK_RETURN_IF_ERROR((client.*call)(options.job));
  Print(options.json ? "{}\n" : fmt::format("Deleted job {}\n", options.job));
  return absl::OkStatus();
}

}  // namespace

absl::Status GetJob(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const v1::GetAnalysisResponse response, client.GetAnalysis(options.job));
  PrintJob(response.analysis(), options.json);
  return absl::OkStatus();
}

absl::Status ListJobs(Client& client, const Options& options) {
  v1::ListAnalysesRequest request;
  SKULK_RETURN_IF_ERROR(ReadFilter(options, request));
  if (!options.level.empty()) {
    SKULK_ASSIGN_OR_RETURN(*request.mutable_level_id(), LevelIdOf(client, options));
  }
  SKULK_ASSIGN_OR_RETURN(const v1::ListAnalysesResponse response, client.ListAllAnalyses(request));
  PrintJsonOrTable(options.json, response, "<<<<><", TableOf(response.analyses(), "level"));
  return absl::OkStatus();
}

absl::Status WatchJob(Client& client, const Options& options) {
  return Watch(client, options, AwaitAnalysis);
}

absl::Status ShowJobResult(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const ResultReport report, ResultReport::Prepare(options));
  SKULK_ASSIGN_OR_RETURN(const v1::Analysis job, AwaitAnalysis(client, options.job));
  SKULK_RETURN_IF_ERROR(StatusOf(job));
  return report.Deliver(client, job.id());
}

absl::Status CancelJob(Client& client, const Options& options) {
  return Show(client, options, &Client::CancelAnalysis);
}

absl::Status DeleteJob(Client& client, const Options& options) {
  return Delete(client, options, &Client::DeleteAnalysis);
}

absl::Status GetTraining(Client& client, const Options& options) {
  return Show(client, options, &Client::GetTraining);
}

absl::Status WatchTraining(Client& client, const Options& options) {
  return Watch(client, options, AwaitTraining);
}

absl::Status CancelTraining(Client& client, const Options& options) {
  return Show(client, options, &Client::CancelTraining);
}

absl::Status DeleteTraining(Client& client, const Options& options) {
  return Delete(client, options, &Client::DeleteTraining);
}

absl::Status ListTrainings(Client& client, const Options& options) {
  v1::ListTrainingsRequest request;
  SKULK_RETURN_IF_ERROR(ReadFilter(options, request));
  SKULK_ASSIGN_OR_RETURN(const auto response, client.ListAllTrainings(request));
  PrintJsonOrTable(options.json, response, "<<<<><", TableOf(response.trainings(), "model"));
  return absl::OkStatus();
}

}  // namespace skulk::cli
