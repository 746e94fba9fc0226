// The whole service, for skulkd and for a CLI that runs it in its own process. docs/server.md
// explains each option as a flag.
#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "core/base/context.h"
#include "core/base/limits.h"

namespace grpc {
class Channel;
}

namespace skulk {

class Metrics;
class Secrets;
class Store;

// Files, which are read again as they change.
struct AccessOptions {
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  std::string tokens;
};

struct LoadOptions {
  int max_ticks = 64;
  int max_streams = 2000;
  int max_calls = 128;
  int max_watches = 256;
  int64_t max_queued_jobs = 10'000;
  double stall_seconds = 30;
  double stream_seconds = 0;  // Zero for no end.
  double slow_tick_ms = 50;
  double drain_seconds = 0;
};

struct JobOptions {
  double lease_seconds = 30;
  int max_crashes = 3;
  double keep_days = 0;  // Zero for ever.
};

enum class ReplicaRole { kAll, kQueries, kJobs };

struct ServerOptions {
  std::string listen;  // HOST:PORT, where port 0 is any; empty for none but the own process.
  std::string health;  // Likewise, for probes that cannot speak TLS.
  ReplicaRole role = ReplicaRole::kAll;
  int workers = 2;  // Jobs that may run at once.
  int threads = 0;  // That a job may use; 0 for one on each core that the process may use.
  int64_t cache_bytes = int64_t{1024} << 20;
  Budgets budgets;
  AccessOptions access;
  LoadOptions load;
  JobOptions jobs;
};

class Server {
 public:
  // It has its metrics from now on, but serves nothing until it is started.
  static absl::StatusOr<std::unique_ptr<Server>> Create(const ServerOptions& options,
                                                        std::unique_ptr<Store> store);

  // Drains, and gives calls ten seconds.
  virtual ~Server() = default;

  // Warms the pinned levels, which the context can cancel, and then listens.
  virtual absl::Status Start(const Context& context) = 0;

  // Reports that it is not serving, ends its streams, and queues its running jobs again. Other
  // calls are still answered.
  virtual void Drain() = 0;
  virtual bool is_ready() const = 0;

  virtual int port() const = 0;
  virtual int health_port() const = 0;
  // None of these may be used once the server is destroyed.
  virtual std::shared_ptr<grpc::Channel> InProcessChannel() = 0;
  virtual std::shared_ptr<Metrics> metrics() = 0;
  virtual Secrets& secrets() = 0;
};

}  // namespace skulk
