// Levels by id: in the store for good, and compiled in the cache for now.
#pragma once

#include "core/base/context.h"
#include "core/base/limits.h"
#include "core/level/level.h"
#include "core/sight/sight_map.h"
#include "server/levels/cache.h"
#include "server/store/store.h"
#include "skulk/v1/level.pb.h"

namespace skulk {

struct CompiledLevel {
  static constexpr CacheKind kCacheKind = CacheKind::kLevel;

  CompiledLevel(std::string level_id, std::unique_ptr<const Level> compiled)
      : id(std::move(level_id)), level(std::move(compiled)), sight(*level) {}

  int64_t Bytes() const {
    // The cache's own records of it, which matter where there are thousands of small levels.
    constexpr size_t kRecordBytes = 640;
    return static_cast<int64_t>(kRecordBytes + sizeof(*this) + level->Bytes() + sight.Bytes());
  }

  std::string id;
  std::unique_ptr<const Level> level;
  SightMap sight;
};

using SharedLevel = std::shared_ptr<const CompiledLevel>;

class LevelLibrary {
 public:
  LevelLibrary(Store& store, Cache& cache, const Budgets& budgets)
      : store_(store), budgets_(budgets), cache_(cache) {}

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
  Cache& cache_;
};

}  // namespace skulk
