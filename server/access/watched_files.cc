#include "server/access/watched_files.h"

#include <filesystem>

#include "core/base/status.h"
#include "server/read_file.h"

namespace skulk {

absl::StatusOr<std::string> ReadSettingsFile(const std::string& path) {
  constexpr int64_t kMostBytes = 16 << 20;
  if (std::error_code missing; std::filesystem::is_other(path, missing)) {
    return FailedPrecondition("{}: is a pipe or a device, which cannot be read again", path);
  }
  return ReadFile(path, kMostBytes);
}

absl::StatusOr<bool> WatchedFiles::Refresh() {
  std::vector<std::string> contents(paths_.size());
  for (size_t i = 0; i < paths_.size(); ++i) {
    if (paths_[i].empty()) continue;
    SKULK_ASSIGN_OR_RETURN(contents[i], ReadSettingsFile(paths_[i]));
  }
  if (contents == taken_) return false;
  SKULK_RETURN_IF_ERROR(take_(contents));
  taken_ = std::move(contents);
  return true;
}

}  // namespace skulk
