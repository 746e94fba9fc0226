// The level that a command names: a file in any format, or one that is stored.
#pragma once

#include "clients/cli/client.h"
#include "clients/cli/options.h"
#include "core/formats/level_json.h"
#include "core/import/bundle.h"

namespace skulk::cli {

struct LevelSource {
  std::string path;  // Or the start of a stored level's id.
  ImportOptions options;
  bool is_from_project = false;

  // An error of the import, with the path, and its option as the user would write it.
  absl::Status InUsersTerms(const absl::Status& status) const;
};

// With the command's flags. Without any, a project that lists the level gives the options.
absl::StatusOr<LevelSource> SourceOf(const std::string& level, const Options& options);

// It fetches the files that the level refers to from the disk, as they are asked for.
absl::StatusOr<Bundle> BundleOf(const std::string& path);

struct ImportedLevel {
  LevelFile file;                  // The name is the file's, unless that gives one.
  std::vector<std::string> notes;  // What was assumed.
};

// The bundle must be the source's.
absl::StatusOr<ImportedLevel> ImportFrom(const LevelSource& source, Bundle& bundle);
absl::StatusOr<ImportedLevel> ImportFrom(const LevelSource& source);
// The same, and says what it assumed.
absl::StatusOr<LevelFile> ReadLevel(const LevelSource& source);
v1::SubmitLevelRequest RequestFor(const LevelFile& file);

// The id of the command's level. Submits nothing.
absl::StatusOr<std::string> LevelIdOf(Client& client, const Options& options);

struct OpenLevel {
  v1::Level level;
  v1::LevelDetails details;
};

// Unless it is stored already.
absl::StatusOr<OpenLevel> Submit(Client& client, const LevelFile& file);
// Submits a file, or finds a stored level.
absl::StatusOr<OpenLevel> Open(Client& client, const LevelSource& source);
absl::StatusOr<OpenLevel> Open(Client& client, const Options& options);

// But for floor that is sealed off, which an analysis tells of itself when it matters.
std::vector<std::string> WarningsOf(const v1::LevelDetails& details);
// The first few of them.
void RemarkOnWarnings(const v1::LevelDetails& details, const std::string& file_or_id);
// Opens the command's level, and does that.
absl::StatusOr<OpenLevel> OpenAndWarn(Client& client, const Options& options);

}  // namespace skulk::cli
