#include "clients/cli/pipeline/report_folder.h"

#include <filesystem>

#include "clients/cli/files.h"
#include "clients/cli/output.h"
#include "core/base/sha256.h"
#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk::cli {
namespace {

void RemovePage(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(path, error))) return;
  if (std::filesystem::remove(path, error) || !error) return;
  Remark(fmt::format("warning: {} is stale, and cannot be removed: {}", path, error.message()));
}

}  // namespace

// The mark is the same in every checkout, and differs for projects that share the folder.
ReportFolder::ReportFolder(std::string folder, const std::string& project_path)
    : folder_(std::move(folder)) {
  std::error_code ignored;
  const std::filesystem::path way =
      std::filesystem::proximate(PathIn(".", project_path), PathIn(".", folder_), ignored);
  mark_ = fmt::format("<!-- skulk check {} -->\n", Sha256(way.string()).substr(0, 16));
}

std::string ReportFolder::PathOf(const Trial& trial) const {
  std::string name = FileNameFor(trial.level) + "." + FileNameFor(trial.scenario);
  // Names that lost something, or that a file system might fold together, get a hash of their own.
  const std::string whole = trial.level + "." + trial.scenario;
  if (name != Lower(whole)) name += "." + Sha256(trial.level + '\0' + trial.scenario).substr(0, 6);
  return PathIn(folder_, name + ".html");
}

absl::StatusOr<std::string> ReportFolder::Write(const Trial& trial, const std::string& page) const {
  SKULK_RETURN_IF_ERROR(WriteFile(PathOf(trial), page + mark_));
  return PathOf(trial);
}

void ReportFolder::Remove(const Trial& trial) const {
  if (!folder_.empty()) RemovePage(PathOf(trial));
}

void ReportFolder::RemoveAll() const {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, missing)) {
    if (entry.path().extension() != ".html" || !entry.is_regular_file(missing)) continue;
    const std::string path = entry.path().string();
    if (ReadFile(path).value_or("").ends_with(mark_)) RemovePage(path);
  }
}

}  // namespace skulk::cli
