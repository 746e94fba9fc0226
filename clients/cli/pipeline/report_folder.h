#pragma once

#include "clients/cli/pipeline/verdict.h"

namespace skulk::cli {

// The pages of one project. Each ends with a mark, so that stale ones can be told from any other
// file, even when the project cannot be read. With no folder it removes nothing.
class ReportFolder {
 public:
  ReportFolder(std::string folder, const std::string& project_path);

  // Returns its path.
  absl::StatusOr<std::string> Write(const Trial& trial, const std::string& page) const;
  void Remove(const Trial& trial) const;
  void RemoveAll() const;

 private:
  std::string PathOf(const Trial& trial) const;

  std::string folder_;
  std::string mark_;
};

}  // namespace skulk::cli
