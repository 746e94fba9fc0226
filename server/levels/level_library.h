// Levels by id: in the store for good, and compiled in the cache for now.
#pragma once

#include "core/base/context.h"
#include "core/base/limits.h"
#include "server/levels/level_cache.h"
#include "server/store/store.h"
#include "skulk/v1/level.pb.h"

namespace skulk {

class LevelLibrary {
 public:
  LevelLibrary(Store& store, Metrics& metrics, const Budgets& budgets, int64_t cache_bytes)
      : store_(store), budgets_(budgets), cache_(cache_bytes, metrics) {}

  struct Submission {
    std::string id;
    bool created;
  };
  // Stores nothing unless the level compiles.
  absl::StatusOr<Submission> Submit(const v1::LevelDefinition& given, const std::string& name,
                                    const Labels& labels, const Context& context);

  absl::StatusOr<SharedLevel> Open(const std::string& id, const Context& context);

  // Returns the ids of the jobs that went with it.
  absl::StatusOr<std::vector<std::string>> Delete(const std::string& id, bool with_jobs);

 private:
  Store& store_;
  Budgets budgets_;
  LevelCache cache_;
};

}  // namespace skulk
