#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace skulk::cli {

// A folder of files named by the hash of all that decides their contents. It holds no path and no
// time, so it can be copied, merged with another, pruned, or used by several commands at once.
class ResultCache {
 public:
  // With no folder it keeps nothing.
  explicit ResultCache(std::string folder) : folder_(std::move(folder)) {}

  // Nothing if it is absent or damaged.
  std::optional<std::string> Get(const std::string& key) const;
  // A failure costs only time, so it is just remarked on.
  void Put(const std::string& key, std::string_view bytes) const;

 private:
  std::string PathOf(const std::string& key) const;

  std::string folder_;
};

}  // namespace skulk::cli
