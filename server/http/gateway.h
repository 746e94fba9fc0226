// The API over HTTP and WebSocket, and the playground. docs/gateway.md describes both sides.
#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <vector>

namespace skulk {

class Server;

struct GatewayOptions {
  std::string address;               // HOST:PORT, where port 0 is any; empty for no gateway.
  std::vector<std::string> hosts;    // These two are in lower case.
  std::vector<std::string> origins;  // As browsers send them.
  std::string playground;            // A folder, in place of the files that are built in.
  int max_connections = 4096;
  double stall_seconds = 30;
};

class Gateway {
 public:
  // It must be destroyed before the server.
  static absl::StatusOr<std::unique_ptr<Gateway>> Start(GatewayOptions options, Server& server);

  // Closes the idle connections, and gives the others ten seconds.
  virtual ~Gateway() = default;

  virtual int port() const = 0;
};

}  // namespace skulk
