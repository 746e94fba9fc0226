#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/level_source.h"
#include "clients/cli/models.h"
#include "clients/cli/output.h"
#include "core/base/status.h"
#include "server/convert/shapes.h"

namespace skulk::cli {
namespace {

std::string InWords(const std::string& name, const char* prefix) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(absl::StripPrefix(name, prefix)),
                             {{"_", " "}, {"unspecified", ""}});
}

void PrintMoves(const v1::TickResponse& response) {
  std::vector<Row> rows = {{"npc", "status", "motive", "next position"}};
  for (const v1::NpcMove& move : response.moves()) {
    rows.push_back({move.id(), InWords(v1::NpcStatus_Name(move.status()), "NPC_STATUS_"),
                    InWords(v1::Motive_Name(move.motive()), "MOTIVE_"),
                    move.has_position() ? Describe(move.position()) : move.error()});
  }
  PrintTable("<<<<", rows);
}

void PrintSeekers(const v1::TickResponse& response) {
  std::vector<Row> rows = {{"seeker", "state", "target", "heading", "next position"}};
  for (const v1::SeekerMove& move : response.seekers()) {
    rows.push_back({move.observer_id(),
                    InWords(v1::SeekerState_Name(move.state()), "SEEKER_STATE_"), move.target_id(),
                    move.has_position() ? fmt::format("{:.0f}", move.heading()) : "",
                    move.has_position() ? Describe(move.position()) : move.error()});
  }
  PrintTable("<<<><", rows);
}

void PrintNotices(const v1::TickResponse& response) {
  std::vector<Row> rows = {
      {"observer", "target", "distance", "bearing", "sight", "rate", "awareness"}};
  for (const v1::Notice& notice : response.notices()) {
    rows.push_back(RowOf(notice, notice.observer_id(), notice.target_id()));
  }
  PrintTable("<<>>>>>", rows);
}

void PrintSpots(const v1::FindCoverResponse& response) {
  if (response.spots().empty()) {
    Print("No cover can be reached in time.\n");
    return;
  }
  std::vector<Row> rows = {{"spot", "score", "safety", "time", "way seen", ""}};
  for (const v1::CoverSpot& spot : response.spots()) {
    const char* flaw = spot.hidden() ? "" : "seen";
    if (!spot.reachable()) flaw = "out of reach";
    const auto if_reached = [&](const std::string& text) { return spot.reachable() ? text : ""; };
    rows.push_back({Describe(spot.position()), fmt::format("{:.2f}", spot.score()),
                    fmt::format("{:.2f}", spot.safety()),
                    if_reached(fmt::format("{:.1f} s", spot.seconds())),
                    if_reached(fmt::format("{:.0f}%", 100 * spot.seen_share())), flaw});
  }
  PrintTable("<>>>><", rows);
}

}  // namespace

absl::Status PlayTick(Client& client, const Options& options) {
  v1::TickRequest request;
  SKULK_RETURN_IF_ERROR(ReadRequest(options.match.request, request));
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, OpenAndWarn(client, options));
  request.set_level_id(open.level.id());
  if (const std::string& model = options.perception.model; !model.empty()) {
    SKULK_ASSIGN_OR_RETURN(*request.mutable_perception()->mutable_model_id(),
                           ModelIdOf(client, model));
  }
  const absl::StatusOr<v1::TickResponse> response = client.Tick(request);
  SKULK_RETURN_IF_ERROR(Within(options.match.request + ": ", response.status()));
  if (options.json) {
    PrintJson(*response);
    return absl::OkStatus();
  }
  RemarkOn(response->warnings());
  std::vector<void (*)(const v1::TickResponse&)> tables;
  if (!response->moves().empty()) tables.push_back(PrintMoves);
  if (!response->seekers().empty()) tables.push_back(PrintSeekers);
  if (!response->notices().empty()) tables.push_back(PrintNotices);
  if (tables.empty()) tables.push_back(PrintMoves);
  for (const auto print : tables) {
    if (print != tables.front()) Print("\n");
    print(*response);
  }
  return absl::OkStatus();
}

absl::Status FindCover(Client& client, const Options& options) {
  v1::FindCoverRequest request;
  *request.mutable_npc() = NpcOf(options);
  SKULK_ASSIGN_OR_RETURN(*request.mutable_npc()->mutable_position(),
                         ParsePoint("--from", options.from));
  for (const std::string& position : options.match.observers) {
    SKULK_ASSIGN_OR_RETURN(*request.add_observers(), TickObserverAt(position, options.observers));
  }
  for (const std::string& candidate : options.targets) {
    SKULK_ASSIGN_OR_RETURN(*request.add_candidates(), ParsePoint("--candidate", candidate));
  }
  if (options.match.count) request.set_count(*options.match.count);
  if (options.match.max_seconds) request.set_max_seconds(*options.match.max_seconds);
  SKULK_ASSIGN_OR_RETURN(*request.mutable_switches(), SwitchesAtOnce(options.observers));
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, OpenAndWarn(client, options));
  request.set_level_id(open.level.id());

  SKULK_ASSIGN_OR_RETURN(const v1::FindCoverResponse response, client.FindCover(request));
  if (options.json) {
    PrintJson(response);
    return absl::OkStatus();
  }
  RemarkOn(response.warnings());
  if (response.cut_short()) Remark("the search ran out of its budget; there may be better spots");
  PrintSpots(response);
  return absl::OkStatus();
}

}  // namespace skulk::cli
