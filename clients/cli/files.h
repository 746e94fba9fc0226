// Errors begin with the path.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "server/read_file.h"

namespace skulk::cli {

bool FileExists(const std::string& path);
bool IsSameFile(const std::string& one, const std::string& other);

// As UTF-8, however it was saved.
absl::StatusOr<std::string> ReadText(const std::string& path, int64_t most_bytes = kMaxFileBytes);

// For learning before long work that its result will have nowhere to go. An empty path passes.
absl::Status CheckWritable(const std::string& path);

// A file that is there already is replaced only once the new one is whole.
absl::Status WriteFile(const std::string& path, std::string_view bytes);
// The same, and says so.
absl::Status Save(const std::string& path, const absl::StatusOr<std::string>& bytes);

// With those above it. One that is there already will do.
absl::Status MakeFolder(const std::string& path);
// An absolute `path` stays as it is.
std::string PathIn(const std::string& folder, const std::string& path);
// A file's name without its folder and ending, as UTF-8, which a path need not be.
std::string StemOf(const std::string& path);
// A user's text, with only what is safe in the name of a file anywhere.
std::string FileNameFor(std::string_view text);

}  // namespace skulk::cli
