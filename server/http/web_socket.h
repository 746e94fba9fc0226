#pragma once

#include <optional>

#include "server/http/allowance.h"
#include "server/http/messages.h"
#include "server/http/transport.h"

namespace skulk::http {

// The one subprotocol. A browser must name one to send a token beside it.
inline constexpr std::string_view kSubprotocol = "skulk";

// WebSocket on a transport. It receives and sends while the transport's loop runs.
class WebSocket {
 public:
  WebSocket(Transport& transport, Allowance& allowance);
  ~WebSocket();

  // A handshake that is at fault is answered here.
  bool Accept(const RequestHead& head, bool names_subprotocol);

  // Forgets the message that it holds, and begins on the next.
  void Listen();
  // Once it is whole, or has been refused. It is CANCELLED if the client has gone.
  const std::optional<absl::StatusOr<std::string_view>>& received() const { return received_; }

  void Send(std::string text);
  bool is_sending() const { return is_sending_; }

  // Waits until the client has had the error, if there is one, and the code that goes with it.
  void Close(const absl::Status& status);

 private:
  struct Beast;

  void ReceiveMore();
  void AwaitPong();

  Transport& transport_;
  Allowance& allowance_;
  std::unique_ptr<Beast> beast_;
  std::optional<absl::StatusOr<std::string_view>> received_;
  std::string sent_;
  bool is_listening_ = false;
  bool is_sending_ = false;
  bool is_closing_ = false;
};

}  // namespace skulk::http
