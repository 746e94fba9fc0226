#pragma once

#include <map>

#include "server/access/tls.h"
#include "server/access/tokens.h"
#include "server/access/watched_files.h"
#include "server/server.h"
#include "server/telemetry/metrics.h"

namespace skulk {

// The certificates and the tokens, as their files have them.
class Secrets {
 public:
  static absl::StatusOr<std::unique_ptr<Secrets>> Read(const AccessOptions& options);

  // Takes up the files that have changed. While one is unusable, what it had stays in force.
  absl::Status Reload(Metrics& metrics);

  std::shared_ptr<grpc::ServerCredentials> credentials() const;
  // Null without TLS.
  std::shared_ptr<const Certificates> certificates() const;
  // Null if calls need none.
  Tokens* tokens() { return files_.contains("tokens") ? &tokens_ : nullptr; }

 private:
  std::map<std::string, WatchedFiles> files_;
  std::shared_ptr<TlsCredentials> tls_;
  absl::Time expiry_;
  Tokens tokens_;
};

}  // namespace skulk
