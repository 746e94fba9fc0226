#include "clients/cli/commands.h"
#include "clients/cli/difference.h"
#include "clients/cli/files.h"
#include "clients/cli/job_batch.h"
#include "clients/cli/level_source.h"
#include "clients/cli/spec.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

// Returns the old one's job and the new one's.
absl::StatusOr<std::array<std::string, 2>> AnalyseBoth(Client& client, const Options& options) {
  const std::array files = {options.level, options.other_level};
  std::array<std::string, 2> jobs;
  JobBatch batch(client);
  Options paced = options;
  for (size_t i = 0; i < files.size(); ++i) {
    const auto start = [&]() -> absl::StatusOr<std::string> {
      SKULK_ASSIGN_OR_RETURN(const LevelSource source, SourceOf(files[i], options));
      SKULK_ASSIGN_OR_RETURN(const OpenLevel open, Open(client, source));
      RemarkOnWarnings(open.details, files[i]);
      // The old level's defaults serve for both, or their cells might differ.
      if (i == 0) {
        SKULK_ASSIGN_OR_RETURN(paced, WithPace(options, open));
      }
      v1::CreateAnalysisRequest request;
      request.set_level_id(open.level.id());
      request.set_priority(options.priority);
      SKULK_ASSIGN_OR_RETURN(*request.mutable_spec(), SpecOf(paced, open.details));
      request.mutable_spec()->mutable_questions()->mutable_never_seen();
      return batch.Start(request);
    };
    const absl::StatusOr<std::string> job = start();
    if (!job.ok()) {
      Options named = options;
      named.level = files[i];
      return Error(job.status().code(), "the {} level: {}", i == 0 ? "old" : "new",
                   InUsersTerms(MessageOf(job.status()), named));
    }
    jobs[i] = *job;
  }
  for (const std::string& job : jobs) SKULK_RETURN_IF_ERROR(batch.Await(job));
  return jobs;
}

}  // namespace

absl::Status Diff(Client& client, const Options& options) {
  const std::string& image = options.result.image;
  SKULK_RETURN_IF_ERROR(ImageFormatOf("--image", image).status());
  SKULK_RETURN_IF_ERROR(CheckWritable(image));
  if (options.are_jobs) {
    return ShowDifference(client, options, options.level, options.other_level);
  }
  SKULK_ASSIGN_OR_RETURN(const auto jobs, AnalyseBoth(client, options));
  return ShowDifference(client, options, jobs[0], jobs[1]);
}

}  // namespace skulk::cli
