#include "clients/cli/commands.h"
#include "clients/cli/job_batch.h"
#include "clients/cli/level_source.h"
#include "clients/cli/output.h"
#include "clients/cli/results.h"
#include "clients/cli/spec.h"
#include "core/base/status.h"

namespace skulk::cli {

absl::Status Analyze(Client& client, const Options& options) {
  if (options.detach) SKULK_RETURN_IF_ERROR(client.RequireServerToDetach());
  SKULK_ASSIGN_OR_RETURN(const ResultReport report, ResultReport::Prepare(options));
  v1::CreateAnalysisRequest request;
  request.set_request_id(options.request_id);
  request.set_priority(options.priority);
  SKULK_RETURN_IF_ERROR(ParseLabels(options.labels, *request.mutable_labels()));
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, OpenAndWarn(client, options));
  request.set_level_id(open.level.id());
  SKULK_ASSIGN_OR_RETURN(const Options paced, WithPace(options, open));
  SKULK_ASSIGN_OR_RETURN(*request.mutable_spec(), SpecOf(paced, open.details));
  SKULK_RETURN_IF_ERROR(report.AskForMap(*request.mutable_spec()));

  if (options.detach) {
    SKULK_ASSIGN_OR_RETURN(const v1::Analysis job, client.CreateAnalysis(request));
    Print((options.json ? JsonOf(job) : job.id()) + "\n");
    return absl::OkStatus();
  }
  std::string id;
  {
    JobBatch batch(client);
    SKULK_ASSIGN_OR_RETURN(id, batch.Start(request));
    if (client.RequireLastingStore().ok()) Remark("started job " + id);
    SKULK_RETURN_IF_ERROR(batch.Await(id));
  }
  return report.Deliver(client, id);
}

}  // namespace skulk::cli
