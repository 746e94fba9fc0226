#pragma once

#include <array>

#include "server/http/allowance.h"
#include "server/http/messages.h"
#include "server/http/transport.h"

namespace skulk::http {

// HTTP/1.1 on a transport, one request after another. Each call waits until it is done. A read
// gives CANCELLED once the client has gone.
class HttpWire {
 public:
  explicit HttpWire(Transport& transport);
  ~HttpWire();

  // False if the connection is to end instead, or `gives_up` comes true first.
  bool AwaitRequest(const std::function<bool()>& gives_up);
  absl::StatusOr<RequestHead> ReadHead();
  absl::StatusOr<std::string> ReadBody(Allowance& allowance);
  // Lets the transport find out if the client leaves before its reply.
  void WatchClient();

  // These go with whatever answers the present request.
  Headers& common_headers() { return common_headers_; }
  void MakeThisTheLast() { keeps_alive_ = false; }

  void Send(const Reply& reply);
  // The reply's body is its first piece, and an empty piece its end.
  void BeginPieces(const Reply& reply);
  void SendPiece(std::string_view piece);

 private:
  class Parser;

  absl::Status ReadMore(Clock::time_point deadline);
  absl::Status Parse();
  std::string HeadOf(const Reply& reply, const Headers& framing);

  Transport& transport_;
  std::unique_ptr<Parser> parser_;
  std::array<char, size_t{32} << 10> room_;
  std::string unparsed_;
  Headers common_headers_;
  bool is_reading_ = false;
  bool keeps_alive_ = true;
};

}  // namespace skulk::http
