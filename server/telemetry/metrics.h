// What the server tells Prometheus. docs/server.md lists the series.
#pragma once

#include <prometheus/collectable.h>
#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <string>

#include "server/store/store.h"

namespace skulk {

// Label values come from short fixed lists; ids belong in the logs.
class Metrics final : public prometheus::Collectable {
 public:
  explicit Metrics(Store& store);

  void RecordRpc(const std::string& method, absl::StatusCode code, double seconds);
  // So that its series exist, at zero, before the first such job.
  void DeclareJobKind(const std::string& kind);
  void RecordJobWait(const std::string& kind, double seconds);
  void RecordJobRun(const std::string& kind, double seconds);
  void RecordJobEnd(const std::string& kind, JobState state);
  void SetWorkers(int total, int busy, int64_t reserved_bytes);
  void RecordCacheLookup(bool hit);
  void SetCacheSize(int64_t levels, int64_t bytes);

  // Reads the queue's figures from the store as it goes.
  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  Store& store_;
  prometheus::Registry registry_;
  prometheus::Family<prometheus::Counter>& rpcs_;
  prometheus::Family<prometheus::Histogram>& rpc_seconds_;
  prometheus::Family<prometheus::Histogram>& job_wait_seconds_;
  prometheus::Family<prometheus::Histogram>& job_run_seconds_;
  prometheus::Family<prometheus::Counter>& jobs_ended_;
  prometheus::Gauge& queue_depth_;
  prometheus::Gauge& queue_age_;
  prometheus::Gauge& workers_;
  prometheus::Gauge& busy_workers_;
  prometheus::Gauge& reserved_bytes_;
  prometheus::Counter& cache_hits_;
  prometheus::Counter& cache_misses_;
  prometheus::Gauge& cache_levels_;
  prometheus::Gauge& cache_bytes_;
};

// "queued", "running", "succeeded", "failed" or "cancelled".
std::string NameOf(JobState state);

}  // namespace skulk
