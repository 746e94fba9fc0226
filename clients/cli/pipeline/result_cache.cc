#include "clients/cli/pipeline/result_cache.h"

#include "clients/cli/files.h"
#include "clients/cli/output.h"
#include "server/store/packing.h"

namespace skulk::cli {

std::string ResultCache::PathOf(const std::string& key) const {
  return PathIn(folder_, key + ".zst");
}

// A file begins with its key, so that one under another's name is not believed.
std::optional<std::string> ResultCache::Get(const std::string& key) const {
  if (folder_.empty() || !FileExists(PathOf(key))) return std::nullopt;
  const absl::StatusOr<std::string> bytes = Unpack(ReadFile(PathOf(key)));
  if (bytes.ok() && bytes->starts_with(key)) return bytes->substr(key.size());
  Remark(fmt::format("warning: {} is damaged, so its work is done again", PathOf(key)));
  return std::nullopt;
}

void ResultCache::Put(const std::string& key, std::string_view bytes) const {
  if (folder_.empty()) return;
  const absl::Status status = WriteFile(PathOf(key), Pack(key + std::string(bytes)));
  if (!status.ok()) Remark("warning: " + MessageOf(status));
}

}  // namespace skulk::cli
