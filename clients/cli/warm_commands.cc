#include <absl/strings/str_join.h>

#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/level_source.h"
#include "clients/cli/output.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

absl::StatusOr<v1::WarmLevelRequest> WarmthOf(Client& client, const Options& options) {
  v1::WarmLevelRequest request;
  if (!options.match.request.empty()) {
    SKULK_RETURN_IF_ERROR(ReadRequest(options.match.request, request));
  } else if (options.match.npc_speed != 0) {
    *request.add_npcs() = NpcOf(options);
    v1::TickObserver& observer = *request.add_observers();
    *observer.mutable_cone() = ConeOf(options.observers);
    if (options.match.pace) observer.set_pace(*options.match.pace);
  }
  if (!options.job.empty()) request.add_analysis_ids(options.job);
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, Open(client, options));
  request.set_level_id(open.level.id());
  return request;
}

void PrintWarmth(const std::string& level_id, std::string_view state,
                 const v1::WarmLevelResponse& warmed) {
  Print(fmt::format("Level {} is {}: {}, {:.1f} MiB in all\n", ShortId(level_id), state,
                    CountOf(warmed.tables(), "table"),
                    static_cast<double>(warmed.bytes()) / (1 << 20)));
}

}  // namespace

absl::Status WarmLevel(Client& client, const Options& options) {
  if (!client.IsRemote()) {
    return FailedPrecondition("only a server keeps what is warmed; give --server");
  }
  if (options.match.npc_speed == 0 && options.match.request.empty() && options.job.empty()) {
    return InvalidArgument("say what to warm: --npc-speed above 0, --request or --analysis");
  }
  SKULK_ASSIGN_OR_RETURN(const v1::WarmLevelRequest request, WarmthOf(client, options));
  SKULK_ASSIGN_OR_RETURN(const v1::WarmLevelResponse response, client.WarmLevel(request));
  if (options.json) {
    PrintJson(response);
  } else {
    PrintWarmth(request.level_id(), "warm", response);
  }
  return absl::OkStatus();
}

absl::Status PinLevel(Client& client, const Options& options) {
  SKULK_RETURN_IF_ERROR(client.RequireLastingStore());
  v1::PinLevelRequest request;
  SKULK_ASSIGN_OR_RETURN(*request.mutable_pin(), WarmthOf(client, options));
  SKULK_ASSIGN_OR_RETURN(const v1::PinLevelResponse response, client.PinLevel(request));
  if (options.json) {
    PrintJson(response);
  } else {
    PrintWarmth(request.pin().level_id(), "pinned", response.warmed());
  }
  return absl::OkStatus();
}

absl::Status UnpinLevel(Client& client, const Options& options) {
  v1::UnpinLevelRequest request;
  SKULK_ASSIGN_OR_RETURN(*request.mutable_level_id(), LevelIdOf(client, options));
  SKULK_ASSIGN_OR_RETURN(const v1::UnpinLevelResponse response, client.UnpinLevel(request));
  if (options.json) {
    PrintJson(response);
  } else {
    Print(fmt::format("Level {} {}\n", ShortId(request.level_id()),
                      response.was_pinned() ? "is no longer pinned" : "was not pinned"));
  }
  return absl::OkStatus();
}

absl::Status ListPins(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const v1::ListPinsResponse response, client.ListPins());
  std::vector<Row> rows = {{"level", "kinds of NPC", "of observer", "analyses"}};
  for (const v1::WarmLevelRequest& pin : response.pins()) {
    rows.push_back({ShortId(pin.level_id()), std::to_string(pin.npcs_size()),
                    std::to_string(pin.observers_size()), absl::StrJoin(pin.analysis_ids(), ", ")});
  }
  PrintJsonOrTable(options.json, response, "<>><", rows);
  return absl::OkStatus();
}

}  // namespace skulk::cli
