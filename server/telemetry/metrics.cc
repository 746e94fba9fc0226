#include "server/telemetry/metrics.h"

#include <unistd.h>

#include <array>
#include <cmath>
#include <ctime>
#include <fstream>

#include "core/base/engine_version.h"

namespace skulk {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;

const Buckets& RpcBuckets() {
  static const Buckets buckets = {0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025,
                                  0.005,   0.01,   0.025,   0.05,   0.1,   0.25,
                                  0.5,     1,      2.5,     10,     60};
  return buckets;
}

const Buckets& JobBuckets() {
  static const Buckets buckets = {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5,  1,
                                  2.5,   5,    10,    30,   60,  300,  1200, 3600};
  return buckets;
}

auto& CounterFamily(prometheus::Registry& registry, const char* name, const char* help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
}

auto& HistogramFamily(prometheus::Registry& registry, const char* name, const char* help) {
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
}

prometheus::Gauge& Gauge(prometheus::Registry& registry, const char* name, const char* help,
                         const Labels& labels = {}) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add(labels);
}

template <typename Value>
bool IsReadyWithin(const std::shared_future<Value>& future, int seconds) {
  return future.wait_for(std::chrono::seconds(seconds)) == std::future_status::ready;
}

// With the names that Prometheus's own clients give them.
void AddProcessFigures(std::vector<prometheus::MetricFamily>& families) {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  prometheus::ClientMetric memory;
  memory.gauge.value = static_cast<double>(pages * sysconf(_SC_PAGESIZE));
  prometheus::ClientMetric time;
  time.counter.value = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  using enum prometheus::MetricType;
  families.push_back({"process_resident_memory_bytes", "Memory in use.", Gauge, {memory}});
  families.push_back({"process_cpu_seconds_total", "Processor time used.", Counter, {time}});
}

}  // namespace

Metrics::Metrics(Store& store)
    : store_(store),
      rpcs_(CounterFamily(registry_, "skulk_rpcs_total", "RPCs ended, by method and status.")),
      rpc_seconds_(HistogramFamily(registry_, "skulk_rpc_duration_seconds",
                                   "Time from the start of an RPC to its end.")),
      job_wait_seconds_(HistogramFamily(registry_, "skulk_job_wait_seconds",
                                        "Time from a job's creation to its first attempt.")),
      job_run_seconds_(HistogramFamily(registry_, "skulk_job_run_seconds",
                                       "Time taken by attempts that ran to their end.")),
      jobs_ended_(CounterFamily(registry_, "skulk_jobs_total", "Jobs ended, by kind and state.")),
      queue_depth_(Gauge(registry_, "skulk_queue_depth", "Jobs that wait for a worker.")),
      queue_age_(Gauge(registry_, "skulk_queue_oldest_age_seconds",
                       "Age of the oldest job that waits; zero if none does.")),
      models_(Gauge(registry_, "skulk_models", "Perception models in the store.")),
      trained_examples_(CounterFamily(registry_, "skulk_trained_examples_total",
                                      "Examples that finished trainings learnt from.")
                            .Add({})),
      workers_(Gauge(registry_, "skulk_workers", "Jobs that may run at once.")),
      busy_workers_(Gauge(registry_, "skulk_workers_busy", "Jobs that run now.")),
      reserved_bytes_(Gauge(registry_, "skulk_job_memory_reserved_bytes",
                            "Memory set aside for running work.")),
      skipped_ticks_(CounterFamily(registry_, "skulk_ticks_skipped_total",
                                   "Ticks that a newer one on their stream superseded.")
                         .Add({})),
      tick_streams_(Gauge(registry_, "skulk_tick_streams", "Streams of ticks that are open.")) {
  const auto counter = [&](const char* name, const char* help, const Labels& labels) {
    return &CounterFamily(registry_, name, help).Add(labels);
  };
  for (const char* kind : {"level", "table", "playbook", "model", "terrain"}) {
    const Labels labels = {{"kind", kind}};
    caches_.push_back(
        {counter("skulk_cache_hits_total", "Lookups that had nothing of their own to make.",
                 labels),
         counter("skulk_cache_misses_total", "Lookups of what was not in the cache.", labels),
         &Gauge(registry_, "skulk_cache_entries", "What the cache holds.", labels),
         &Gauge(registry_, "skulk_cache_bytes", "Memory of what the cache holds.", labels)});
  }
  for (const char* transport : {"unary", "stream"}) {
    const Labels labels = {{"transport", transport}};
    ticks_.push_back({&HistogramFamily(registry_, "skulk_tick_duration_seconds",
                                       "Time from the arrival of a tick to its answer.")
                           .Add(labels, RpcBuckets()),
                      counter("skulk_ticks_failed_total", "Ticks that got an error.", labels)});
  }
  for (const char* status : {"hidden", "moving", "will_be_seen", "seen", "invalid"}) {
    moves_.push_back(
        counter("skulk_npc_moves_total", "NPCs answered, by status.", {{"status", status}}));
  }
  pairs_ =
      counter("skulk_perceived_pairs_total", "Pairs of an observer and a target answered.", {});
  for (const char* state : {"exploring", "pursuing", "tracking", "invalid"}) {
    seekers_.push_back(
        counter("skulk_seeker_moves_total", "Seekers answered, by state.", {{"state", state}}));
  }
  searches_given_up_ = counter("skulk_searches_given_up_total", "Times that a seeker gave up.", {});
  episodes_ =
      counter("skulk_episodes_total", "Episodes of seeking played, once for each tactic.", {});
  for (const char* reason :
       {"unauthenticated", "scope", "rate", "queued_jobs", "overload", "new_match", "stalled"}) {
    refusals_.push_back(counter("skulk_refusals_total", "Calls that were turned away or cut off.",
                                {{"reason", reason}}));
  }
  incidents_ = {
      counter("skulk_ticks_slow_total", "Ticks that took longer than --slow-tick-ms.", {}),
      counter("skulk_tick_streams_shed_total", "Streams that were ended for their age.", {}),
      counter("skulk_jobs_recovered_total", "Jobs taken back from a dead or silent server.", {}),
      counter("skulk_leases_lost_total", "Attempts here whose job had gone to another.", {}),
      counter("skulk_store_errors_total", "Calls that failed for a fault of the store.", {})};
  SetColdPins(0);
  Gauge(registry_, "skulk_build_info", "Always 1.",
        {{"version", SKULK_VERSION}, {"engine_version", std::string(EngineVersion())}})
      .Set(1);
}

void Metrics::RecordRpc(const std::string& method, absl::StatusCode code, double seconds) {
  rpcs_.Add({{"method", method}, {"code", absl::StatusCodeToString(code)}}).Increment();
  rpc_seconds_.Add({{"method", method}}, RpcBuckets()).Observe(seconds);
}

prometheus::Gauge& Metrics::DeclareLane(const std::string& name, int limit) {
  const Labels labels = {{"lane", name}};
  Gauge(registry_, "skulk_calls_limit", "Calls that may be served at once.", labels).Set(limit);
  return Gauge(registry_, "skulk_calls_in_flight", "Calls that are being served.", labels);
}

void Metrics::SetReloadFailed(const std::string& what, bool has_failed) {
  Gauge(registry_, "skulk_reload_failed", "1 while the files are unusable, and older ones serve.",
        {{"what", what}})
      .Set(has_failed ? 1 : 0);
}

void Metrics::SetCertificateExpiry(absl::Time expiry) {
  Gauge(registry_, "skulk_certificate_expiry_timestamp_seconds", "Of the server's certificate.")
      .Set(static_cast<double>(absl::ToUnixSeconds(expiry)));
}

void Metrics::SetColdPins(int count) {
  Gauge(registry_, "skulk_pins_cold", "Pinned levels that could not be warmed.").Set(count);
}

void Metrics::DeclareJobKind(const std::string& kind) {
  job_wait_seconds_.Add({{"kind", kind}}, JobBuckets());
  job_run_seconds_.Add({{"kind", kind}}, JobBuckets());
  for (const JobState state : {JobState::kSucceeded, JobState::kFailed, JobState::kCancelled}) {
    jobs_ended_.Add({{"kind", kind}, {"state", NameOf(state)}});
  }
}

void Metrics::RecordJobWait(const std::string& kind, double seconds) {
  job_wait_seconds_.Add({{"kind", kind}}, JobBuckets()).Observe(seconds);
}

void Metrics::RecordJobRun(const std::string& kind, double seconds) {
  job_run_seconds_.Add({{"kind", kind}}, JobBuckets()).Observe(seconds);
}

void Metrics::RecordJobEnd(const std::string& kind, JobState state) {
  jobs_ended_.Add({{"kind", kind}, {"state", NameOf(state)}}).Increment();
}

void Metrics::SetWorkers(int total, int busy, int64_t reserved_bytes) {
  workers_.Set(total);
  busy_workers_.Set(busy);
  reserved_bytes_.Set(static_cast<double>(reserved_bytes));
}

void Metrics::RecordCacheLookup(CacheKind kind, bool hit) {
  const CacheSeries& series = caches_[static_cast<int>(kind)];
  (hit ? series.hits : series.misses)->Increment();
}

void Metrics::ChangeCacheSize(CacheKind kind, int entries, int64_t bytes) {
  const CacheSeries& series = caches_[static_cast<int>(kind)];
  series.entries->Increment(entries);
  series.bytes->Increment(static_cast<double>(bytes));
}

void Metrics::RecordTick(TickTransport transport, bool was_answered, double seconds) {
  const TickSeries& series = ticks_[static_cast<int>(transport)];
  series.seconds->Observe(seconds);
  if (!was_answered) series.failures->Increment();
}

void Metrics::RecordPairs(size_t count) { pairs_->Increment(static_cast<double>(count)); }

void Metrics::RecordTrainedExamples(int64_t count) {
  trained_examples_.Increment(static_cast<double>(count));
}

void Metrics::RecordMoves(const MovesByStatus& counts) {
  for (size_t i = 0; i < counts.size(); ++i) moves_[i]->Increment(counts[i]);
}

void Metrics::RecordSeeker(int state, bool gave_up) {
  seekers_[state]->Increment();
  if (gave_up) searches_given_up_->Increment();
}

void Metrics::RecordEpisodes(int64_t count) { episodes_->Increment(static_cast<double>(count)); }

Metrics::StoreReading Metrics::ReadStore() const {
  const std::scoped_lock lock(reading_mutex_);
  if (reading_.valid() && !IsReadyWithin(reading_, 0)) return reading_;
  reading_ = std::async(std::launch::async, [this]() -> std::optional<StoreFigures> {
    const absl::StatusOr<QueueStats> queue = store_.GetQueueStats();
    const absl::StatusOr<int64_t> models = queue.ok() ? store_.CountModels() : queue.status();
    if (!models.ok()) return std::nullopt;
    return StoreFigures{*queue, *models};
  });
  return reading_;
}

std::vector<prometheus::MetricFamily> Metrics::Collect() const {
  const StoreReading reading = ReadStore();
  static constexpr std::optional<StoreFigures> kNone;
  const std::optional<StoreFigures>& store = IsReadyWithin(reading, 2) ? reading.get() : kNone;
  Gauge(registry_, "skulk_store_up", "1 if the store answers.").Set(store ? 1 : 0);
  queue_depth_.Set(store ? static_cast<double>(store->queue.depth) : NAN);
  queue_age_.Set(store ? absl::ToDoubleSeconds(store->queue.oldest_age) : NAN);
  models_.Set(store ? static_cast<double>(store->models) : NAN);
  std::vector<prometheus::MetricFamily> families = registry_.Collect();
  AddProcessFigures(families);
  return families;
}

std::string NameOf(JobState state) {
  constexpr std::array kNames = {"queued", "running", "succeeded", "failed", "cancelled"};
  return kNames[static_cast<int>(state) - 1];
}

}  // namespace skulk
