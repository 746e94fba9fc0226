#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/files.h"
#include "clients/cli/level_source.h"
#include "clients/cli/level_text.h"
#include "clients/cli/output.h"
#include "core/base/status.h"
#include "core/formats/level_json.h"
#include "server/convert/level.h"

namespace skulk::cli {
namespace {

void PrintStored(const v1::Level& level, const v1::LevelDetails& details) {
  PrintLevel({{"Id", level.id()}, {"Name", level.name()}, {"Labels", Describe(level.labels())}},
             level.summary(), details);
  PrintRepairs(details);
}

}  // namespace

absl::Status SubmitLevel(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const LevelFile file, ReadLevel({options.level, options.import}));
  v1::SubmitLevelRequest request = RequestFor(file);
  if (!options.name.empty()) request.set_name(options.name);
  SKULK_RETURN_IF_ERROR(ParseLabels(options.labels, *request.mutable_labels()));
  SKULK_ASSIGN_OR_RETURN(const v1::SubmitLevelResponse response, client.SubmitLevel(request));
  if (options.json) {
    PrintJson(response);
  } else {
    PrintStored(response.level(), response.details());
  }
  if (const absl::Status lasting = client.RequireLastingStore(); !lasting.ok()) {
    Remark("the level is sound, but " + MessageOf(lasting));
  }
  return absl::OkStatus();
}

absl::Status GetLevel(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, Open(client, options));
  if (options.json) {
    SKULK_ASSIGN_OR_RETURN(const v1::GetLevelResponse response, client.GetLevel(open.level.id()));
    PrintJson(response);
  } else {
    PrintStored(open.level, open.details);
  }
  return absl::OkStatus();
}

absl::Status ListLevels(Client& client, const Options& options) {
  v1::ListLevelsRequest request;
  SKULK_RETURN_IF_ERROR(ParseLabels(options.labels, *request.mutable_labels()));
  SKULK_ASSIGN_OR_RETURN(const v1::ListLevelsResponse response, client.ListAllLevels(request));
  std::vector<Row> rows = {{"id", "name", "vertices", "walkable area", "submitted", "labels"}};
  for (const v1::Level& level : response.levels()) {
    rows.push_back({ShortId(level.id()), level.name(), std::to_string(level.summary().vertices()),
                    fmt::format("{:.8g}", level.summary().walkable_area()),
                    Describe(level.create_time()), Describe(level.labels())});
  }
  PrintJsonOrTable(options.json, response, "<<>><<", rows);
  return absl::OkStatus();
}

absl::Status DownloadLevel(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, Open(client, options));
  SKULK_ASSIGN_OR_RETURN(const v1::LevelDefinition stored, client.DownloadLevel(open.level.id()));
  SKULK_ASSIGN_OR_RETURN(LevelDefinition definition, FromProto(stored));
  const std::string text = WriteLevelJson({open.level.name(), std::move(definition)});
  if (!options.output.empty()) return WriteFile(options.output, text);
  Print(text);
  return absl::OkStatus();
}

absl::Status DeleteLevel(Client& client, const Options& options) {
  v1::DeleteLevelRequest request;
  SKULK_ASSIGN_OR_RETURN(*request.mutable_id(), LevelIdOf(client, options));
  request.set_force(options.force);
  SKULK_ASSIGN_OR_RETURN(const v1::DeleteLevelResponse response, client.DeleteLevel(request));
  if (options.json) {
    PrintJson(response);
  } else {
    Print(fmt::format("Deleted level {} and {} of its analyses\n", ShortId(request.id()),
                      response.deleted_analyses()));
  }
  return absl::OkStatus();
}

}  // namespace skulk::cli
