#include <cstdlib>

#include "clients/cli/client.h"
#include "clients/cli/commands.h"
#include "clients/cli/output.h"
#include "clients/cli/progress.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

// The service names the fields of its requests; the user typed flags and files.
std::string InUsersTerms(std::string message, const Options& options) {
  if (message.starts_with("spec.")) message.erase(0, 5);
  std::vector<std::pair<std::string, std::string>> names = {
      {"definition.", options.level + ": "},
      {"cell_size:", "--cell:"},
      {"hider.radius:", "--radius:"},
      {"starts.region:", "--region:"},
      {"starts.region_name:", "--region:"},
      {"starts.reachable_from:", "--reachable-from:"},
      {"starts.reachable_from_name:", "--reachable-from:"},
      {"scenario.switches:", "--switch:"},
      {"switches:", "--switch:"},
      {"scenario.patrols[0].cone.field_of_view:", "--fov:"},
      {"scenario.patrols[0].cone.range:", "--range:"},
      {"lines[0].observer.cone.field_of_view:", "--fov:"},
      {"lines[0].observer.cone.range:", "--range:"},
      {"lines[0].observer.position:", "--from:"},
      {"arc_tolerance:", "--arc-tolerance:"},
      {"start:", "--path-from:"},
      {"strategy:", "--show:"},
      {"width:", "--width:"},
      {"labels:", "--label:"},
      {"request_id:", "--request-id:"},
      {"id: ", ""}};
  for (size_t i = 0; i < options.observers.routes.size(); ++i) {
    names.emplace_back(fmt::format("scenario.patrols[{}].route:", i),
                       options.observers.routes[i] + ":");
  }
  for (size_t i = 0; i < options.observers.switches.size(); ++i) {
    names.emplace_back(fmt::format("scenario.events[{}].key:", i), "--switch:");
  }
  for (const auto& [field, name] : names) {
    if (message.starts_with(field)) return name + message.substr(field.size());
  }
  return message;
}

int ExitCodeOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kResourceExhausted:
      return 2;
    default:
      return 1;
  }
}

absl::Status ConnectAndRun(Command command, Options options) {
  if (options.server.empty() && options.local.store.empty()) {
    if (const char* server = std::getenv("SKULK_SERVER")) options.server = server;
    if (const char* store = std::getenv("SKULK_STORE")) options.local.store = store;
  } else if (!options.server.empty() && !options.local.store.empty()) {
    return InvalidArgument("--store: a server has a store of its own; give one of the two flags");
  }
  SKULK_ASSIGN_OR_RETURN(Client client, Client::Connect(options.server, options.local));
  SKULK_RETURN_IF_ERROR(command(client, options));
  return FlushOutput();
}

}  // namespace

int Run(Command command, const Options& options) {
  const absl::Status status = CatchExceptions([&] { return ConnectAndRun(command, options); });
  if (status.ok()) return 0;
  Remark("error: " + InUsersTerms(MessageOf(status), options));
  return InterruptHandler::Signal() != 0 ? 128 + InterruptHandler::Signal() : ExitCodeOf(status);
}

}  // namespace skulk::cli
