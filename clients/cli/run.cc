#include <cstdlib>

#include "clients/cli/client.h"
#include "clients/cli/commands.h"
#include "clients/cli/output.h"
#include "clients/cli/progress.h"
#include "core/base/status.h"
#include "core/formats/text.h"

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
      {"observers[0].cone.field_of_view:", "--fov:"},
      {"observers[0].cone.range:", "--range:"},
      {"observers[0].pace:", "--pace:"},
      {"npc.position:", "--from:"},
      {"npc.speed:", "--npc-speed:"},
      {"npc.radius:", "--radius:"},
      {"npcs[0].speed:", "--npc-speed:"},
      {"npcs[0].radius:", "--radius:"},
      {"count:", "--count:"},
      {"max_seconds:", "--max-seconds:"},
      {"analysis_ids[0]:", "--analysis:"},
      {"arc_tolerance:", "--arc-tolerance:"},
      {"start:", "--path-from:"},
      {"strategy:", "--show:"},
      {"map:", "--map:"},
      {"hider.speed:", "the hider's speed in units a second:"},
      {"scenario.patrols[0].speed:", "the observer's speed in units a second:"},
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
  for (size_t i = 0; i < options.match.observers.size(); ++i) {
    names.emplace_back(fmt::format("observers[{}].position:", i), "--observer:");
  }
  names.emplace_back("scenario.patrols[0].route:", "the level's route:");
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

// Paths may hold any bytes, but what goes to the service as text must be UTF-8.
absl::Status CheckTexts(const Options& options) {
  std::vector<std::string> texts = {options.name, options.job, options.request_id,
                                    options.hider.reachable_from};
  std::ranges::copy(options.labels, std::back_inserter(texts));
  std::ranges::copy(options.observers.switches, std::back_inserter(texts));
  for (const std::string& text : texts) {
    if (!IsUtf8(text))
      return InvalidArgument("{} is not UTF-8; check the terminal's encoding", Quoted(text));
  }
  return absl::OkStatus();
}

absl::Status ConnectAndRun(Command command, Options options) {
  SKULK_RETURN_IF_ERROR(CheckTexts(options));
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
