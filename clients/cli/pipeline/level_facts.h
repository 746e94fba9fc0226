// What a check needs to know of a level, which the cache can give without importing it again.
#pragma once

#include "clients/cli/level_source.h"
#include "clients/cli/pipeline/result_cache.h"

namespace skulk::cli {

struct LevelFacts {
  std::string id;
  std::vector<std::string> import_remarks;
  v1::LevelDetails details;
};

// It submits the level, unless the cache knows its file, its options and the files that it refers
// to. The engine is the server's.
absl::StatusOr<LevelFacts> FactsOf(const LevelSource& source, Client& client,
                                   const ResultCache& cache, const std::string& engine_version,
                                   absl::FunctionRef<void(const std::string& id)> on_submitted);

}  // namespace skulk::cli
