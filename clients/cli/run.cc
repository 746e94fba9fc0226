#include "clients/cli/arguments.h"
#include "clients/cli/channel.h"
#include "clients/cli/client.h"
#include "clients/cli/commands.h"
#include "clients/cli/output.h"
#include "clients/cli/progress.h"
#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk::cli {
namespace {

constexpr const char* kExitCodeKey = "skulk/exit-code";

int ExitCodeOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kResourceExhausted:
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
      return 2;
    default:
      return 1;
  }
}

// Paths may hold any bytes, but what goes to the service as text must be UTF-8.
absl::Status CheckTexts(const Options& options) {
  std::vector<std::string> texts = {options.name, options.job, options.request_id,
                                    options.hider.reachable_from};
  std::ranges::copy(options.labels, std::back_inserter(texts));
  std::ranges::copy(options.observers.switches, std::back_inserter(texts));
  for (const AskedPath& path : options.questions.paths) texts.push_back(path.text);
  texts.push_back(options.import.pick);
  for (const auto& entry : options.import.legend) texts.push_back(entry.first);
  for (const auto& entry : options.import.selectors) {
    std::ranges::copy(entry.second, std::back_inserter(texts));
  }
  for (const std::string& text : texts) {
    if (!IsUtf8(text))
      return InvalidArgument("{} is not UTF-8; check the terminal's encoding", Quoted(text));
  }
  return absl::OkStatus();
}

bool NamesStoredId(const Options& options) {
  // A project's name for a level may look like one.
  return (options.pipeline.project.empty() && LooksLikeId(options.level)) ||
         LooksLikeId(options.perception.model);
}

absl::Status ConnectAndRun(ServiceCommand command, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const ConnectionOptions connection, WithEnvironment(options.connection));
  const bool needs_store = options.is_about_store || options.are_jobs;
  if (needs_store || NamesStoredId(options)) SKULK_RETURN_IF_ERROR(CheckStoreExists(connection));
  SKULK_ASSIGN_OR_RETURN(Client client, Client::Connect(connection, options.local));
  if (needs_store) SKULK_RETURN_IF_ERROR(client.RequireLastingStore());
  return command(client, options);
}

absl::Status CheckAndRun(Command command, const Options& options) {
  SKULK_RETURN_IF_ERROR(CheckTexts(options));
  const FileCommand* on_files = std::get_if<FileCommand>(&command);
  SKULK_RETURN_IF_ERROR(on_files != nullptr
                            ? (*on_files)(options)
                            : ConnectAndRun(std::get<ServiceCommand>(command), options));
  return FlushOutput();
}

}  // namespace

absl::Status EndQuietly(int exit_code) {
  absl::Status status = absl::AbortedError("");
  status.SetPayload(kExitCodeKey, absl::Cord(std::to_string(exit_code)));
  return status;
}

int Run(Command command, const Options& options) {
  const absl::Status status = CatchExceptions([&] { return CheckAndRun(command, options); });
  if (status.ok()) return 0;
  if (const auto code = status.GetPayload(kExitCodeKey)) return std::stoi(std::string(*code));
  Remark("error: " + InUsersTerms(MessageOf(status), options));
  if (InterruptHandler::Signal() != 0) return 128 + InterruptHandler::Signal();
  // A check keeps 1 for a budget that fails, and a replay for an answer that differs.
  return command == Command(Check) || command == Command(Replay) ? 2 : ExitCodeOf(status);
}

}  // namespace skulk::cli
