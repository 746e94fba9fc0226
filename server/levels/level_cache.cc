#include "server/levels/level_cache.h"

#include "core/base/status.h"

namespace skulk {

absl::StatusOr<SharedLevel> LevelCache::Get(const std::string& id, Compiler compile) {
  std::unique_lock lock(mutex_);
  for (auto found = by_id_.find(id); found != by_id_.end(); found = by_id_.find(id)) {
    entries_.splice(entries_.end(), entries_, found->second);
    const std::shared_future<Result> result = found->second->result;
    lock.unlock();
    if (!absl::IsCancelled(result.get().status())) {
      metrics_.RecordCacheLookup(true);
      return result.get();
    }
    lock.lock();
  }
  std::promise<Result> promise;
  by_id_[id] = entries_.insert(entries_.end(), {id, promise.get_future().share(), &promise});
  lock.unlock();
  metrics_.RecordCacheLookup(false);

  Result result = CatchExceptions([&]() -> Result {
    SKULK_ASSIGN_OR_RETURN(std::unique_ptr<const Level> level, compile());
    return std::make_shared<const CompiledLevel>(std::move(level));
  });
  Settle(id, &promise, result);
  promise.set_value(result);
  return result;
}

void LevelCache::Settle(const std::string& id, const void* maker, const Result& result) {
  const int64_t bytes =
      result.ok() ? static_cast<int64_t>((*result)->level->Bytes() + (*result)->sight.Bytes()) : 0;
  const std::scoped_lock lock(mutex_);
  const auto found = by_id_.find(id);
  if (found == by_id_.end() || found->second->maker != maker) return;
  if (!result.ok()) {
    Erase(found->second);
    return;
  }
  found->second->bytes = bytes;
  bytes_ += bytes;
  for (auto entry = entries_.begin(); entry != entries_.end() && bytes_ > capacity_bytes_;) {
    entry = entry->bytes > 0 && entry->id != id ? Erase(entry) : std::next(entry);
  }
  metrics_.SetCacheSize(std::ssize(entries_), bytes_);
}

void LevelCache::Forget(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_id_.find(id); found != by_id_.end()) Erase(found->second);
}

LevelCache::Entries::iterator LevelCache::Erase(Entries::iterator entry) {
  bytes_ -= entry->bytes;
  by_id_.erase(entry->id);
  metrics_.SetCacheSize(std::ssize(by_id_), bytes_);
  return entries_.erase(entry);
}

}  // namespace skulk
