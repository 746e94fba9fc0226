#pragma once

#include "server/http/call.h"
#include "server/http/gateway.h"
#include "server/http/http_wire.h"

namespace skulk {
class Metrics;
}

namespace skulk::http {

class WebSocket;

// What all connections share.
struct Commons {
  const GatewayOptions options;
  Server& server;
  Metrics& metrics;
  Switchboard switchboard;
  std::atomic<int64_t> request_bytes = 0;
  std::atomic<bool> is_stopping = false;
};

// Answers one client's requests, on a thread of its own.
class Connection {
 public:
  // With no room, it only says so.
  Connection(Commons& commons, Transport& transport, std::string peer, bool has_room);

  void Serve();

 private:
  void Answer(const RequestHead& head);
  void AnswerOther(const RequestHead& head);
  void AnswerPost(const RequestHead& head, const Method& method);
  void AnswerWebSocket(const RequestHead& head, const Method& method);
  absl::Status Relay(WebSocket& socket, Call& call, const Method& method);
  absl::StatusOr<Caller> Admit(std::string_view token);

  // For an error of the gateway's own, which no service has counted. Returns it as a client sees
  // it.
  absl::Status Count(const absl::Status& error);
  void Refuse(const absl::Status& error, int status = 0);

  Commons& commons_;
  Transport& transport_;
  HttpWire wire_;
  const std::string peer_;
  const bool has_room_;
  const Method* method_ = nullptr;
  Clock::time_point began_;
};

}  // namespace skulk::http
