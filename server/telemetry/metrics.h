// What the server tells Prometheus. docs/monitoring.md lists the series.
#pragma once

#include <prometheus/collectable.h>
#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <array>
#include <future>
#include <mutex>
#include <optional>
#include <string>

#include "server/store/store.h"

namespace skulk {

enum class CacheKind { kLevel, kTable, kPlaybook, kModel, kTerrain };
enum class TickTransport { kUnary, kStream };
enum class Refusal { kUnauthenticated, kScope, kRate, kQueuedJobs, kOverload, kNewMatch, kStalled };
enum class Incident { kSlowTick, kStreamShed, kJobRecovered, kLeaseLost, kStoreError };

// Label values come from short fixed lists; ids belong in the logs.
class Metrics final : public prometheus::Collectable {
 public:
  explicit Metrics(Store& store);

  void RecordRpc(const std::string& method, absl::StatusCode code, double seconds);
  void RecordRefusal(Refusal reason) { refusals_[static_cast<int>(reason)]->Increment(); }
  void Count(Incident incident) { incidents_[static_cast<int>(incident)]->Increment(); }
  // Returns the gauge of the calls that are in it.
  prometheus::Gauge& DeclareLane(const std::string& name, int limit);
  void SetReloadFailed(const std::string& what, bool has_failed);
  void SetCertificateExpiry(absl::Time expiry);
  void SetColdPins(int count);
  // So that its series exist, at zero, before the first such job.
  void DeclareJobKind(const std::string& kind);
  void RecordJobWait(const std::string& kind, double seconds);
  void RecordJobRun(const std::string& kind, double seconds);
  void RecordJobEnd(const std::string& kind, JobState state);
  void SetWorkers(int total, int busy, int64_t reserved_bytes);
  void RecordCacheLookup(CacheKind kind, bool hit);
  void ChangeCacheSize(CacheKind kind, int entries, int64_t bytes);

  void RecordTick(TickTransport transport, bool was_answered, double seconds);
  void RecordSkippedTicks(uint32_t count) { skipped_ticks_.Increment(count); }
  void ChangeTickStreams(int change) { tick_streams_.Increment(change); }
  // In the order of NpcStatus.
  using MovesByStatus = std::array<int, 5>;
  void RecordMoves(const MovesByStatus& counts);
  void RecordPairs(size_t count);
  // In the order of SeekerState.
  void RecordSeeker(int state, bool gave_up);
  void RecordEpisodes(int64_t count);
  void RecordTrainedExamples(int64_t count);

  // Reads the queue's figures and the number of models from the store as it goes. A store that
  // takes over two seconds counts as down.
  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  // Those of a tick are looked up once, for that takes longer than most of what a tick does.
  struct CacheSeries {
    prometheus::Counter* hits;
    prometheus::Counter* misses;
    prometheus::Gauge* entries;
    prometheus::Gauge* bytes;
  };
  struct TickSeries {
    prometheus::Histogram* seconds;
    prometheus::Counter* failures;
  };

  struct StoreFigures {
    QueueStats queue;
    int64_t models;
  };

  using StoreReading = std::shared_future<std::optional<StoreFigures>>;

  // The one under way, or else a new one, so that a store which hangs holds only one thread.
  StoreReading ReadStore() const;

  Store& store_;
  mutable std::mutex reading_mutex_;
  mutable StoreReading reading_;
  mutable prometheus::Registry registry_;
  prometheus::Family<prometheus::Counter>& rpcs_;
  prometheus::Family<prometheus::Histogram>& rpc_seconds_;
  prometheus::Family<prometheus::Histogram>& job_wait_seconds_;
  prometheus::Family<prometheus::Histogram>& job_run_seconds_;
  prometheus::Family<prometheus::Counter>& jobs_ended_;
  prometheus::Gauge& queue_depth_;
  prometheus::Gauge& queue_age_;
  prometheus::Gauge& models_;
  prometheus::Counter& trained_examples_;
  prometheus::Gauge& workers_;
  prometheus::Gauge& busy_workers_;
  prometheus::Gauge& reserved_bytes_;
  prometheus::Counter& skipped_ticks_;
  prometheus::Gauge& tick_streams_;
  std::vector<prometheus::Counter*> refusals_;
  std::vector<prometheus::Counter*> incidents_;
  std::vector<CacheSeries> caches_;
  std::vector<TickSeries> ticks_;
  std::vector<prometheus::Counter*> moves_;
  prometheus::Counter* pairs_ = nullptr;
  std::vector<prometheus::Counter*> seekers_;
  prometheus::Counter* searches_given_up_ = nullptr;
  prometheus::Counter* episodes_ = nullptr;
};

// "queued", "running", "succeeded", "failed" or "cancelled".
std::string NameOf(JobState state);

}  // namespace skulk
