#include "server/jobs/workshop.h"

#include <absl/cleanup/cleanup.h>
#include <absl/time/clock.h>

#include "server/jobs/priority.h"
#include "server/telemetry/log.h"

namespace skulk {
namespace {

constexpr size_t kMostBuilds = 64;

struct CachedTable {
  static constexpr CacheKind kCacheKind = CacheKind::kTable;

  int64_t Bytes() const { return table.Bytes(); }

  ValueTable table;
};

struct CachedTerrain {
  static constexpr CacheKind kCacheKind = CacheKind::kTerrain;

  int64_t Bytes() const { return terrain.Bytes(); }

  SharedLevel level;  // The terrain points into it.
  Terrain terrain;
};

// Each id begins with its level's, so that it goes when the level does.
std::string IdOf(const CompiledLevel& level, const TableKey& key) {
  const std::array<double, 6> fields = {key.spacing,       key.speed_ratio,
                                        key.radius,        static_cast<double>(key.stance),
                                        key.field_of_view, key.range};
  const auto bytes = std::bit_cast<std::array<char, sizeof(fields)>>(fields);
  return level.id + "/table/" + std::string(bytes.begin(), bytes.end());
}

std::string PlaybookId(const std::string& level_id, const std::string& analysis_id) {
  return level_id + "/playbook/" + analysis_id;
}

absl::Status Stopping() { return absl::UnavailableError("the server is stopping; try again"); }

}  // namespace

template <typename Value>
Cache::Shared<Value> Workshop::Get(const std::string& id, const Context& context,
                                   std::function<Cache::Shared<Value>(const Context&)> build) {
  if (std::shared_ptr<const Value> ready = cache_.Find<Value>(id)) return ready;
  SKULK_ASSIGN_OR_RETURN(
      const auto made, Await(id, context, [this, id, build = std::move(build)]() -> Made {
        const Context until_stop = {.is_cancelled = [this] { return stopping_.load(); }};
        return cache_.Get<Value>(id, [&] { return build(until_stop); });
      }));
  return std::static_pointer_cast<const Value>(made);
}

Workshop::Made Workshop::Await(const std::string& id, const Context& context,
                               std::function<Made()> make) {
  std::unique_lock lock(mutex_);
  if (stopping_) return Stopping();
  if (!builds_.contains(id)) {
    if (builds_.size() == kMostBuilds) {
      return TooLarge("the server has {} tables to build already; try again later", kMostBuilds);
    }
    const auto task = std::make_shared<std::packaged_task<Made()>>(std::move(make));
    const std::shared_future<Made> result = task->get_future().share();
    builders_.Launch([this, id, task] {
      (*task)();
      const std::scoped_lock ending(mutex_);
      builds_.erase(id);
      build_ended_.notify_all();
    });
    builds_[id] = result;
  }
  const std::shared_future<Made> result = builds_[id];
  lock.unlock();
  ++waiting_;
  const absl::Cleanup leave = [this] { --waiting_; };
  while (result.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
  }
  return stopping_ && !result.get().ok() ? Stopping() : result.get();
}

TableSource Workshop::TablesOf(const SharedLevel& level, const Context& context) {
  return [this, &level, &context](const TableKey& key) -> absl::StatusOr<SharedTable> {
    const auto build = [this, level, key](const Context& inner) -> Cache::Shared<CachedTable> {
      const absl::Time asked = absl::Now();
      const std::scoped_lock turn(table_bench_);
      if (pool_.yields_to_queries()) LowerPriority(Priority::kAwaited);
      const absl::Time start = absl::Now();
      metrics_.RecordJobWait(kTableKind, absl::ToDoubleSeconds(start - asked));
      SKULK_ASSIGN_OR_RETURN(ValueTable table, ValueTable::Build(level->sight, key, inner));
      const double seconds = absl::ToDoubleSeconds(absl::Now() - start);
      metrics_.RecordJobRun(kTableKind, seconds);
      Log(Severity::kInfo, "table_built",
          {{"level_id", level->id}, {"seconds", seconds}, {"bytes", table.Bytes()}});
      return std::make_shared<const CachedTable>(CachedTable{std::move(table)});
    };
    SKULK_ASSIGN_OR_RETURN(const auto cached, Get<CachedTable>(IdOf(*level, key), context, build));
    return SharedTable(cached, &cached->table);
  };
}

TerrainSource Workshop::TerrainsOf(const SharedLevel& level, const Context& context) {
  return [this, &level, &context](const TerrainKey& key) -> absl::StatusOr<SharedTerrain> {
    const auto build = [this, level, key](const Context& inner) -> Cache::Shared<CachedTerrain> {
      if (pool_.yields_to_queries()) LowerPriority(Priority::kAwaited);
      const absl::Time start = absl::Now();
      SKULK_ASSIGN_OR_RETURN(Terrain terrain, Terrain::Survey(*level->level, key, inner));
      metrics_.RecordJobRun(kTerrainKind, absl::ToDoubleSeconds(absl::Now() - start));
      return std::make_shared<const CachedTerrain>(CachedTerrain{level, std::move(terrain)});
    };
    const std::string id = fmt::format("{}/terrain/{}/{}", level->id, key.cell_size, key.radius);
    SKULK_ASSIGN_OR_RETURN(const auto cached, Get<CachedTerrain>(id, context, build));
    return SharedTerrain(cached, &cached->terrain);
  };
}

Cache::Shared<CachedPlaybook> Workshop::PlaybookOf(const SharedLevel& level,
                                                   const std::string& analysis_id,
                                                   const Context& context) {
  const auto build = [this, level_id = level->id,
                      analysis_id](const Context& outer) -> Cache::Shared<CachedPlaybook> {
    SKULK_ASSIGN_OR_RETURN(const JobRecord job, SucceededJob(store_, analysis_id));
    if (job.level_id != level_id) {
      return InvalidArgument("the analysis is of level {}, not this one", job.level_id);
    }
    SKULK_ASSIGN_OR_RETURN(PreparedAnalysis analysis, Prepare(levels_, store_, job, outer));
    std::shared_ptr<const CachedPlaybook> cached;
    SKULK_RETURN_IF_ERROR(pool_.RunNow(
        kPlaybookKind, Playbook::BytesToBuild(analysis.plan), outer, [&](const Context& inner) {
          SKULK_ASSIGN_OR_RETURN(Playbook playbook,
                                 Playbook::Build(analysis.level->sight, analysis.plan, inner));
          cached = std::make_shared<const CachedPlaybook>(
              CachedPlaybook{std::move(analysis), std::move(playbook)});
          return absl::OkStatus();
        }));
    return cached;
  };
  return Get<CachedPlaybook>(PlaybookId(level->id, analysis_id), context, build);
}

void Workshop::ForgetAnalysis(const std::string& level_id, const std::string& analysis_id) {
  cache_.Forget(PlaybookId(level_id, analysis_id));
}

void Workshop::Stop() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  build_ended_.wait(lock, [&] { return builds_.empty(); });
}

}  // namespace skulk
