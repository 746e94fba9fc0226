#include "server/http/web_socket.h"

#include <utility>  // Asio needs it first.
// clang-format off
#include <boost/asio/io_context.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
// clang-format on

// In a batch, GCC takes this file for a header.
#pragma GCC diagnostic ignored "-Wsubobject-linkage"

namespace skulk::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;

constexpr size_t kPieceBytes = size_t{256} << 10;
constexpr int kFirstCloseCodeOfOurs = 4000;

// A transport as Beast wants it. One type for TLS and plain sockets halves the time to compile.
class Stream {
 public:
  using executor_type = asio::io_context::executor_type;

  explicit Stream(Transport& transport) : transport_(transport) {}

  executor_type get_executor() { return transport_.loop().get_executor(); }

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    std::span<char> room;
    for (const asio::mutable_buffer buffer : beast::buffers_range_ref(buffers)) {
      if (room.empty()) room = {static_cast<char*>(buffer.data()), buffer.size()};
    }
    transport_.BeginRead(room, Erased(std::forward<Handler>(handler)));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    std::vector<std::string_view> pieces;
    for (const asio::const_buffer buffer : beast::buffers_range_ref(buffers)) {
      pieces.emplace_back(static_cast<const char*>(buffer.data()), buffer.size());
    }
    transport_.BeginWrite(pieces, Erased(std::forward<Handler>(handler)));
  }

  friend void beast_close_socket(Stream& stream) { stream.transport_.Break(); }

  // The transport's owner closes it.
  template <typename Handler>
  friend void async_teardown(beast::role_type /*role*/, Stream& stream, Handler&& handler) {
    asio::post(stream.get_executor(),
               beast::bind_front_handler(std::forward<Handler>(handler), beast::error_code()));
  }

 private:
  template <typename Handler>
  Transport::Done Erased(Handler handler) {
    return [&transport = transport_,
            copyable = std::make_shared<Handler>(std::move(handler))](size_t bytes) {
      beast::error_code error;
      if (transport.is_broken()) error = asio::error::connection_reset;
      (*copyable)(error, bytes);
    };
  }

  Transport& transport_;
};

// One type of handler likewise.
using Then = std::function<void(beast::error_code)>;
using ThenWithBytes = std::function<void(beast::error_code, size_t)>;

}  // namespace

struct WebSocket::Beast {
  explicit Beast(Transport& transport) : socket(transport) {}

  websocket::stream<Stream, /*deflateSupported=*/false> socket;
  beast::flat_buffer message;
};

WebSocket::WebSocket(Transport& transport, Allowance& allowance)
    : transport_(transport), allowance_(allowance), beast_(std::make_unique<Beast>(transport)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): to leave with steps under way would be worse.
WebSocket::~WebSocket() {
  transport_.CloseGently();
  // Whatever Beast had begun now fails.
  transport_.loop().poll();
}

bool WebSocket::Accept(const RequestHead& head, bool names_subprotocol) {
  auto& socket = beast_->socket;
  // Beast pings halfway to the second of these.
  socket.set_option(websocket::stream_base::timeout{.handshake_timeout = transport_.patience(),
                                                    .idle_timeout = 2 * transport_.patience(),
                                                    .keep_alive_pings = true});
  socket.set_option(websocket::stream_base::decorator([=](websocket::response_type& response) {
    response.set(beast::http::field::server, "skulkd");
    if (names_subprotocol) {
      response.set(beast::http::field::sec_websocket_protocol, std::string(kSubprotocol));
    }
  }));
  socket.read_message_max(0);  // The allowance gives a clearer error.
  socket.auto_fragment(false);
  websocket::request_type request(beast::http::verb::get, head.path, 11);
  for (const auto& [name, value] : head.headers) request.set(name, value);
  std::optional<beast::error_code> outcome;
  socket.async_accept(request, Then([&](beast::error_code error) { outcome = error; }));
  transport_.RunUntil([&] { return outcome.has_value(); });
  return outcome == beast::error_code();
}

void WebSocket::Listen() {
  received_.reset();
  beast_->message.clear();
  if (beast_->message.capacity() > kPieceBytes) beast_->message.shrink_to_fit();
  allowance_.Release();
  is_listening_ = true;
  ReceiveMore();
}

void WebSocket::ReceiveMore() {
  const ThenWithBytes then = [this](beast::error_code error, size_t /*bytes*/) {
    const asio::const_buffer bytes = beast_->message.cdata();
    const absl::Status status =
        error ? absl::CancelledError(error.message()) : allowance_.GrowTo(bytes.size());
    if (!status.ok()) {
      received_ = status;
    } else if (beast_->socket.is_message_done()) {
      received_ = std::string_view(static_cast<const char*>(bytes.data()), bytes.size());
    } else if (!is_closing_) {
      ReceiveMore();
      return;
    }
    is_listening_ = false;
  };
  beast_->socket.async_read_some(beast_->message, kPieceBytes, then);
}

void WebSocket::Send(std::string text) {
  sent_ = std::move(text);
  is_sending_ = true;
  const ThenWithBytes then = [this](beast::error_code /*error*/, size_t /*bytes*/) {
    is_sending_ = false;
  };
  beast_->socket.async_write(asio::buffer(sent_), then);
}

// Godot 4 and Unreal throw away the messages that arrive together with a close.
void WebSocket::AwaitPong() {
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(2);
  bool has_pong = false;
  auto& socket = beast_->socket;
  socket.control_callback([&](websocket::frame_type kind, beast::string_view payload) {
    has_pong |= kind == websocket::frame_type::pong && payload == "last";
  });
  is_sending_ = true;
  socket.async_ping("last", Then([this](beast::error_code /*error*/) { is_sending_ = false; }));
  const auto is_over = [&] { return has_pong || !socket.is_open() || transport_.is_broken(); };
  while (!is_over() && Clock::now() < deadline) {
    if (!is_listening_) Listen();
    transport_.RunUntil([&] { return is_over() || !is_listening_; }, deadline);
  }
  socket.control_callback();
}

void WebSocket::Close(const absl::Status& status) {
  const auto flush = [&] {
    transport_.RunUntil([&] { return !is_sending_ || transport_.is_broken(); });
    return beast_->socket.is_open() && !transport_.is_broken();
  };
  if (!flush()) return;
  if (!status.ok()) Send(ErrorMessage(status));
  if (!flush()) return;
  AwaitPong();
  if (!flush()) return;
  const websocket::close_reason reason(
      static_cast<websocket::close_code>(status.ok() ? websocket::close_code::normal
                                                     : kFirstCloseCodeOfOurs + status.raw_code()),
      absl::StatusCodeToString(status.code()));
  is_closing_ = true;
  beast_->socket.async_close(reason,
                             Then([this](beast::error_code /*error*/) { is_closing_ = false; }));
  transport_.RunUntil([&] { return !is_closing_ || transport_.is_broken(); });
}

}  // namespace skulk::http
