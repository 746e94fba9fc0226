// The whole service, for skulkd and for a CLI that runs it in its own process.
#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "core/base/limits.h"

namespace grpc {
class Channel;
}
namespace prometheus {
class Collectable;
}

namespace skulk {

struct ServerOptions {
  std::string listen;  // HOST:PORT, where port 0 is any; empty for none but the own process.
  std::string store;   // A file, or empty to keep everything in memory.
  int workers = 2;     // Jobs that may run at once.
  int threads = 0;     // That a job may use; 0 for one on each core.
  int64_t cache_bytes = int64_t{1024} << 20;
  Budgets budgets;
};

class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  // Reports that it is not serving, queues its running jobs again, and gives calls ten seconds.
  virtual ~Server() = default;

  virtual int port() const = 0;
  virtual std::shared_ptr<grpc::Channel> InProcessChannel() = 0;
  // Must not be read once the server is destroyed.
  virtual std::shared_ptr<prometheus::Collectable> metrics() = 0;
};

}  // namespace skulk
