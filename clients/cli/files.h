// Errors begin with the path.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

namespace skulk::cli {

bool FileExists(const std::string& path);

absl::StatusOr<std::string> ReadFile(const std::string& path);

// For learning before long work that its result will have nowhere to go.
absl::Status CheckWritable(const std::string& path);

// A file that is there already is replaced only once the new one is whole.
absl::Status WriteFile(const std::string& path, std::string_view bytes);

}  // namespace skulk::cli
