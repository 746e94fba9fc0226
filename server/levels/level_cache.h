#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/level/level.h"
#include "core/sight/sight_map.h"
#include "server/telemetry/metrics.h"

namespace skulk {

struct CompiledLevel {
  explicit CompiledLevel(std::unique_ptr<const Level> compiled)
      : level(std::move(compiled)), sight(*level) {}

  std::unique_ptr<const Level> level;
  SightMap sight;
};

using SharedLevel = std::shared_ptr<const CompiledLevel>;

// The most recently used compiled levels that fit in a budget, and always the latest one. A level
// compiles once however many callers wait, under no lock that another level's callers take.
class LevelCache {
 public:
  using Compiler = absl::FunctionRef<absl::StatusOr<std::unique_ptr<const Level>>()>;

  LevelCache(int64_t capacity_bytes, Metrics& metrics)
      : capacity_bytes_(capacity_bytes), metrics_(metrics) {}

  // Errors are not kept. If the caller that compiles is cancelled, one that waits takes over.
  absl::StatusOr<SharedLevel> Get(const std::string& id, Compiler compile);
  void Forget(const std::string& id);

 private:
  using Result = absl::StatusOr<SharedLevel>;
  struct Entry {
    std::string id;
    std::shared_future<Result> result;
    const void* maker;  // Tells this entry from a later one with its id.
    int64_t bytes = 0;  // Zero while it compiles.
  };
  using Entries = std::list<Entry>;

  void Settle(const std::string& id, const void* maker, const Result& result);
  Entries::iterator Erase(Entries::iterator entry);

  const int64_t capacity_bytes_;
  Metrics& metrics_;
  std::mutex mutex_;
  Entries entries_;  // The least recently used is first.
  std::map<std::string, Entries::iterator> by_id_;
  int64_t bytes_ = 0;
};

}  // namespace skulk
