#include <absl/strings/ascii.h>
#include <google/protobuf/util/time_util.h>

#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/output.h"
#include "clients/cli/progress.h"
#include "clients/cli/results.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

std::string StateOf(const v1::Analysis& job) {
  if (job.state() != v1::JOB_STATE_RUNNING) return NameOf(job.state());
  return fmt::format("running, {:.0f}%", 100 * job.progress());
}

std::string RunTimeOf(const v1::Analysis& job) {
  using google::protobuf::util::TimeUtil;
  if (!job.has_start_time() || !job.has_end_time()) return "";
  const int64_t microseconds = TimeUtil::DurationToMicroseconds(job.end_time() - job.start_time());
  return fmt::format("{:.2f} s", static_cast<double>(microseconds) / 1e6);
}

void PrintJob(const v1::Analysis& job, bool json) {
  if (json) {
    PrintJson(job);
    return;
  }
  std::vector<Row> rows = {{"Job", job.id()},
                           {"Level", job.level_id()},
                           {"Labels", Describe(job.labels())},
                           {"State", StateOf(job)},
                           {"Created", Describe(job.create_time())},
                           {"Ran for", RunTimeOf(job)},
                           {"Attempts", job.attempts() > 1 ? std::to_string(job.attempts()) : ""},
                           {"Failure", job.failure().message()}};
  std::erase_if(rows, [](const Row& row) { return row[1].empty(); });
  PrintTable("<<", rows);
  if (job.has_summary()) {
    Print("\n");
    PrintOutcomes(job.summary());
  }
}

}  // namespace

absl::Status GetJob(Client& client, const Options& options) {
  SKULK_RETURN_IF_ERROR(client.RequireLastingStore());
  SKULK_ASSIGN_OR_RETURN(const v1::GetAnalysisResponse response, client.GetAnalysis(options.job));
  PrintJob(response.analysis(), options.json);
  return absl::OkStatus();
}

absl::Status ListJobs(Client& client, const Options& options) {
  SKULK_RETURN_IF_ERROR(client.RequireLastingStore());
  v1::ListAnalysesRequest request;
  SKULK_RETURN_IF_ERROR(ParseLabels(options.labels, *request.mutable_labels()));
  if (!options.level.empty()) {
    SKULK_ASSIGN_OR_RETURN(*request.mutable_level_id(), LevelIdOf(client, options.level));
  }
  v1::JobState state = v1::JOB_STATE_UNSPECIFIED;
  if (!options.state.empty() &&
      !v1::JobState_Parse("JOB_STATE_" + absl::AsciiStrToUpper(options.state), &state)) {
    return InvalidArgument(
        "--state: expected queued, running, succeeded, failed or cancelled, but found {}",
        Quoted(options.state));
  }
  request.set_state(state);
  SKULK_ASSIGN_OR_RETURN(const v1::ListAnalysesResponse response, client.ListAllAnalyses(request));
  if (options.json) {
    PrintJson(response);
    return absl::OkStatus();
  }
  std::vector<Row> rows = {{"job", "level", "state", "created", "ran for", "labels"}};
  for (const v1::Analysis& job : response.analyses()) {
    rows.push_back({job.id(), ShortId(job.level_id()), StateOf(job), Describe(job.create_time()),
                    RunTimeOf(job), Describe(job.labels())});
  }
  PrintTable("<<<<><", rows);
  return absl::OkStatus();
}

absl::Status WatchJob(Client& client, const Options& options) {
  SKULK_RETURN_IF_ERROR(client.RequireLastingStore());
  SKULK_ASSIGN_OR_RETURN(const v1::Analysis job, AwaitEnd(client, options.job));
  PrintJob(job, options.json);
  return StatusOf(job);
}

absl::Status ShowJobResult(Client& client, const Options& options) {
  SKULK_RETURN_IF_ERROR(client.RequireLastingStore());
  SKULK_ASSIGN_OR_RETURN(const ResultReport report, ResultReport::Prepare(options));
  SKULK_ASSIGN_OR_RETURN(const v1::Analysis job, AwaitEnd(client, options.job));
  SKULK_RETURN_IF_ERROR(StatusOf(job));
  return report.Deliver(client, job.id());
}

absl::Status CancelJob(Client& client, const Options& options) {
  SKULK_RETURN_IF_ERROR(client.RequireLastingStore());
  SKULK_ASSIGN_OR_RETURN(const v1::Analysis job, client.CancelAnalysis(options.job));
  PrintJob(job, options.json);
  return absl::OkStatus();
}

absl::Status DeleteJob(Client& client, const Options& options) {
  SKULK_RETURN_IF_ERROR(client.RequireLastingStore());
  SKULK_RETURN_IF_ERROR(client.DeleteAnalysis(options.job));
  Print(options.json ? "{}\n" : fmt::format("Deleted job {}\n", options.job));
  return absl::OkStatus();
}

}  // namespace skulk::cli
