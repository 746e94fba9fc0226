// What is worked out for a level and kept in the cache: lookahead's tables, seekers' terrains, and
// playbooks.
#pragma once

#include <condition_variable>
#include <future>
#include <map>
#include <mutex>

#include "core/analysis/playbook.h"
#include "core/hiding/table_shelf.h"
#include "core/seeking/terrain.h"
#include "server/jobs/analysis_job.h"
#include "server/jobs/launcher.h"
#include "server/jobs/worker_pool.h"

namespace skulk {

inline constexpr const char* kTableKind = "table";
inline constexpr const char* kTerrainKind = "terrain";
inline constexpr const char* kPlaybookKind = "playbook";

struct CachedPlaybook {
  static constexpr CacheKind kCacheKind = CacheKind::kPlaybook;

  int64_t Bytes() const { return playbook.Bytes() + analysis.plan.timeline.Bytes(); }

  PreparedAnalysis analysis;
  Playbook playbook;
};

// Each is built on a thread of its own, and is finished even if all who wait for it give up. A game
// whose deadlines are shorter than a build would otherwise never get one. Neither waits in the
// queue of analyses.
class Workshop {
 public:
  Workshop(Cache& cache, LevelLibrary& levels, Store& store, WorkerPool& pool, Metrics& metrics)
      : cache_(cache), levels_(levels), store_(store), pool_(pool), metrics_(metrics) {}
  ~Workshop() { Stop(); }

  // The level and the context must outlive the source.
  TableSource TablesOf(const SharedLevel& level, const Context& context);
  TerrainSource TerrainsOf(const SharedLevel& level, const Context& context);
  Cache::Shared<CachedPlaybook> PlaybookOf(const SharedLevel& level, const std::string& analysis_id,
                                           const Context& context);
  void ForgetAnalysis(const std::string& level_id, const std::string& analysis_id);

  // How many callers wait for a build.
  int waiting() const { return waiting_; }

  // Cancels the builds, and waits for them.
  void Stop();

 private:
  using Made = absl::StatusOr<std::shared_ptr<const void>>;

  template <typename Value>
  Cache::Shared<Value> Get(const std::string& id, const Context& context,
                           std::function<Cache::Shared<Value>(const Context&)> build);
  Made Await(const std::string& id, const Context& context, std::function<Made()> make);

  Cache& cache_;
  LevelLibrary& levels_;
  Store& store_;
  WorkerPool& pool_;
  Metrics& metrics_;
  std::atomic<bool> stopping_ = false;
  std::atomic<int> waiting_ = 0;
  // A table takes twice its size to build, and every core, so they are built one at a time.
  std::mutex table_bench_;
  std::mutex mutex_;
  std::condition_variable build_ended_;
  std::map<std::string, std::shared_future<Made>> builds_;
  Launcher builders_;  // A job may ask first for a table that ticks then wait for.
};

}  // namespace skulk
