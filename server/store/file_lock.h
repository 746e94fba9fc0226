#pragma once

#include <absl/status/statusor.h>

#include <cstdio>
#include <memory>
#include <string>

namespace skulk {

// Held until it is destroyed, or the process dies.
class FileLock {
 public:
  FileLock() = default;

  // Creates the file if need be. Fails at once if another holds it.
  static absl::StatusOr<FileLock> Take(const std::string& path);

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace skulk
