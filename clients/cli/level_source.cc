#include "clients/cli/level_source.h"

#include <absl/strings/str_replace.h>

#include <filesystem>

#include "clients/cli/arguments.h"
#include "clients/cli/files.h"
#include "clients/cli/output.h"
#include "clients/cli/pipeline/project.h"
#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/import.h"
#include "core/import/option_names.h"
#include "core/level/level_id.h"
#include "server/convert/level.h"

namespace skulk::cli {
namespace {

namespace fs = std::filesystem;

// An editor on Windows or macOS may have written the path in another letter case.
fs::path FindInAnyCase(fs::path folder, const fs::path& relative) {
  std::error_code error;
  for (const fs::path& step : relative) {
    fs::path next = folder / step;
    if (!fs::exists(next, error)) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (Lower(entry.path().filename().string()) == Lower(step.string())) next = entry.path();
      }
    }
    folder = next;
  }
  return folder;
}

absl::StatusOr<std::string> StoredIdOf(Client& client, const LevelSource& source) {
  const std::string& prefix = source.path;
  if (const auto given = GivenOptions(source.options); !given.empty()) {
    return source.InUsersTerms(InvalidArgument("{}: it applies only to a file", given[0]));
  }
  SKULK_RETURN_IF_ERROR(Within(prefix + ": is no file, and ", client.RequireLastingStore()));
  v1::ListLevelsRequest request;
  request.set_id_prefix(Lower(prefix));
  SKULK_ASSIGN_OR_RETURN(const v1::ListLevelsResponse found, client.ListAllLevels(request));
  SKULK_RETURN_IF_ERROR(CheckOneFound("level", prefix, found.levels_size()));
  return found.levels(0).id();
}

}  // namespace

absl::Status LevelSource::InUsersTerms(const absl::Status& status) const {
  if (status.ok()) return status;
  std::string message = MessageOf(status);
  const std::string field = message.substr(0, message.find(':'));
  // "floors" and the like are also fields of a level's definition.
  const bool is_option =
      std::ranges::count(GivenOptions(options), field) > 0 ||
      (absl::IsFailedPrecondition(status) && std::ranges::count(OptionNames(), field) > 0);
  if (is_option && !is_from_project) {
    message.replace(0, field.size(), "--" + absl::StrReplaceAll(field, {{"_", "-"}}));
  }
  return Error(status.code(), "{}: {}", path, message);
}

absl::StatusOr<LevelSource> SourceOf(const std::string& level, const Options& options) {
  LevelSource source = {level, options.import};
  if (options.pipeline.project.empty() || !GivenOptions(options.import).empty()) return source;
  SKULK_ASSIGN_OR_RETURN(const Project project, ReadProject(options.pipeline.project));
  // Two versions of a level are read alike, though the project lists just one.
  for (const std::string& each : {level, options.level, options.other_level}) {
    const std::vector<std::string> listed = project.NamesOf(each);
    if (listed.size() > 1) {
      return InvalidArgument("{}: the project lists it more than once; give its name there", each);
    }
    if (listed.empty()) continue;
    const LevelSource& entry = project.levels.at(listed[0]);
    if (each == level) return entry;
    return LooksLikeId(level) ? source : LevelSource{level, entry.options, true};
  }
  return source;
}

absl::StatusOr<Bundle> BundleOf(const std::string& path) {
  SKULK_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path));
  const auto fetch = [folder = (fs::path(".") / path).parent_path()](
                         const std::string& relative) -> absl::StatusOr<std::string> {
    const fs::path found = FindInAnyCase(folder, relative);
    // A file must not make the command wait on a pipe or a device.
    if (std::error_code error; !fs::is_regular_file(found, error)) return absl::NotFoundError("");
    return ReadFile(found.string());
  };
  const std::string name = DecodeText(fs::path(path).filename().string()).value_or("level");
  return Bundle::Of(name, std::move(bytes), fetch);
}

absl::StatusOr<ImportedLevel> ImportFrom(const LevelSource& source, Bundle& bundle) {
  Import import = ImportLevel(bundle, source.options);
  const absl::Status status = source.InUsersTerms(import.definition.status());
  if (absl::IsFailedPrecondition(status)) {
    return FailedPrecondition("{}; skulk level inspect says more", MessageOf(status));
  }
  SKULK_RETURN_IF_ERROR(status);
  std::vector<std::string> notes = import.Assumptions();
  return ImportedLevel{
      {import.name.empty() ? StemOf(source.path) : import.name, *std::move(import.definition)},
      std::move(notes)};
}

absl::StatusOr<ImportedLevel> ImportFrom(const LevelSource& source) {
  SKULK_ASSIGN_OR_RETURN(Bundle bundle, BundleOf(source.path));
  return ImportFrom(source, bundle);
}

absl::StatusOr<LevelFile> ReadLevel(const LevelSource& source) {
  constexpr size_t kMostShown = 6;
  SKULK_ASSIGN_OR_RETURN(ImportedLevel imported, ImportFrom(source));
  const std::vector<std::string>& lines = imported.notes;
  for (size_t i = 0; i < std::min(lines.size(), kMostShown); ++i) {
    Remark(fmt::format("note: {}: {}", source.path, lines[i]));
  }
  if (lines.size() > kMostShown) {
    Remark(fmt::format("skulk level inspect gives {} more notes", lines.size() - kMostShown));
  }
  return std::move(imported.file);
}

v1::SubmitLevelRequest RequestFor(const LevelFile& file) {
  v1::SubmitLevelRequest request;
  ToProto(file.definition, request.mutable_definition());
  request.set_name(file.name);
  return request;
}

absl::StatusOr<std::string> LevelIdOf(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const LevelSource source, SourceOf(options.level, options));
  if (LooksLikeId(source.path)) return StoredIdOf(client, source);
  SKULK_ASSIGN_OR_RETURN(const ImportedLevel imported, ImportFrom(source));
  return LevelId(imported.file.definition);
}

absl::StatusOr<OpenLevel> Submit(Client& client, const LevelFile& file) {
  // A level that is stored already need not travel, and keeps the name that it was given.
  if (client.RequireLastingStore().ok()) {
    const absl::StatusOr<v1::GetLevelResponse> stored = client.GetLevel(LevelId(file.definition));
    if (stored.ok()) return OpenLevel{stored->level(), stored->details()};
    if (!absl::IsNotFound(stored.status())) return stored.status();
  }
  SKULK_ASSIGN_OR_RETURN(const v1::SubmitLevelResponse submitted,
                         client.SubmitLevel(RequestFor(file)));
  return OpenLevel{submitted.level(), submitted.details()};
}

absl::StatusOr<OpenLevel> Open(Client& client, const LevelSource& source) {
  if (LooksLikeId(source.path)) {
    SKULK_ASSIGN_OR_RETURN(const std::string id, StoredIdOf(client, source));
    SKULK_ASSIGN_OR_RETURN(const v1::GetLevelResponse stored, client.GetLevel(id));
    return OpenLevel{stored.level(), stored.details()};
  }
  SKULK_ASSIGN_OR_RETURN(const LevelFile file, ReadLevel(source));
  return Submit(client, file);
}

absl::StatusOr<OpenLevel> Open(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const LevelSource source, SourceOf(options.level, options));
  return Open(client, source);
}

std::vector<std::string> WarningsOf(const v1::LevelDetails& details) {
  std::vector<std::string> warnings;
  for (const v1::Note& note : details.warnings()) {
    if (note.code() == v1::NOTE_CODE_SEALED_OFF) continue;
    warnings.push_back(fmt::format("{}, at {}", note.message(), Describe(note.place())));
  }
  return warnings;
}

void RemarkOnWarnings(const v1::LevelDetails& details, const std::string& file_or_id) {
  constexpr size_t kMostShown = 3;
  const std::vector<std::string> warnings = WarningsOf(details);
  for (size_t i = 0; i < std::min(warnings.size(), kMostShown); ++i) {
    Remark(fmt::format("warning: {}: {}", file_or_id, warnings[i]));
  }
  if (warnings.size() > kMostShown) {
    Remark(fmt::format("skulk level get lists {} more warnings", warnings.size() - kMostShown));
  }
  if (std::ranges::count(details.warnings(), v1::NOTE_CODE_GAP, &v1::Note::code) > 0) {
    Remark("--close-gaps WIDTH closes such gaps");
  }
}

absl::StatusOr<OpenLevel> OpenAndWarn(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(OpenLevel open, Open(client, options));
  RemarkOnWarnings(open.details, options.level);
  return open;
}

}  // namespace skulk::cli
