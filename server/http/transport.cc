#include "server/http/transport.h"

#include <array>
#include <optional>
#include <utility>  // Asio needs it first.
// clang-format off
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>
// clang-format on

#include "core/base/status.h"
#include "server/access/tls.h"

namespace skulk::http {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

struct TlsContext {
  asio::ssl::context context{asio::ssl::context::tls_server};
};

absl::StatusOr<std::shared_ptr<TlsContext>> MakeTlsContext(const Certificates& certificates) {
  return CatchExceptions([&]() -> absl::StatusOr<std::shared_ptr<TlsContext>> {
    auto tls = std::make_shared<TlsContext>();
    asio::ssl::context& context = tls->context;
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    // Without a name, OpenSSL fails a client that resumes a mutual session.
    constexpr std::array<unsigned char, 1> kSessions = {1};
    SSL_CTX_set_session_id_context(context.native_handle(), kSessions.data(), kSessions.size());
    context.use_certificate_chain(asio::buffer(certificates.chain));
    context.use_private_key(asio::buffer(certificates.key), asio::ssl::context::pem);
    if (!certificates.client_authorities.empty()) {
      context.add_certificate_authority(asio::buffer(certificates.client_authorities));
      context.set_verify_mode(asio::ssl::verify_peer | asio::ssl::verify_fail_if_no_peer_cert);
    }
    return tls;
  });
}

struct Transport::Socket {
  explicit Socket(asio::io_context& loop) : work(loop.get_executor()), plain(loop) {}

  // The loop also waits for what other threads will post.
  asio::executor_work_guard<asio::io_context::executor_type> work;
  tcp::socket plain;
  std::shared_ptr<TlsContext> context;
  std::optional<asio::ssl::stream<tcp::socket&>> tls;
};

Transport::Transport(int socket, std::shared_ptr<TlsContext> tls, Clock::duration patience)
    : patience_(patience),
      loop_(std::make_shared<asio::io_context>(1)),
      socket_(std::make_unique<Socket>(*loop_)) {
  socket_->context = std::move(tls);
  if (socket_->context) socket_->tls.emplace(socket_->plain, socket_->context->context);
  // The family matters only to questions about addresses, and none is asked.
  socket_->plain.assign(tcp::v4(), socket);
}

Transport::~Transport() { Break(); }

absl::Status Transport::Handshake() {
  if (!socket_->tls) return absl::OkStatus();
  auto error = std::make_shared<error_code>(asio::error::timed_out);
  ++unfinished_;
  socket_->tls->async_handshake(asio::ssl::stream_base::server, [this, error](error_code ended) {
    --unfinished_;
    *error = ended;
  });
  RunUntil([&] { return unfinished_ == 0; }, Clock::now() + patience_);
  if (!*error) return absl::OkStatus();
  Break();
  return absl::UnavailableError(error->message());
}

void Transport::BeginRead(std::span<char> room, Done done) {
  const asio::mutable_buffer buffer(room.data(), room.size());
  auto end = [this, done = std::move(done)](error_code error, size_t bytes) {
    End(error.failed(), bytes, done);
  };
  ++unfinished_;
  if (socket_->tls) {
    socket_->tls->async_read_some(buffer, std::move(end));
  } else {
    socket_->plain.async_read_some(buffer, std::move(end));
  }
}

void Transport::BeginWrite(std::span<const std::string_view> pieces, Done done) {
  std::vector<asio::const_buffer> buffers;
  for (const std::string_view piece : pieces) buffers.emplace_back(piece.data(), piece.size());
  auto end = [this, done = std::move(done)](error_code error, size_t bytes) {
    write_deadline_ = Clock::time_point::max();
    End(error.failed(), bytes, done);
  };
  ++unfinished_;
  write_deadline_ = Clock::now() + patience_;
  if (socket_->tls) {
    socket_->tls->async_write_some(buffers, std::move(end));
  } else {
    socket_->plain.async_write_some(buffers, std::move(end));
  }
}

void Transport::End(bool has_failed, size_t bytes, const Done& done) {
  --unfinished_;
  if (has_failed) Break();
  done(is_broken_ ? 0 : bytes);
}

void Transport::WriteAll(std::string_view bytes) {
  while (!bytes.empty() && !is_broken_) {
    bool is_done = false;
    BeginWrite({&bytes, 1}, [&](size_t written) {
      bytes.remove_prefix(written);
      is_done = true;
    });
    RunUntil([&] { return is_done; });
  }
}

bool Transport::RunUntil(const std::function<bool()>& condition, Clock::time_point deadline) {
  while (!condition()) {
    const Clock::time_point soonest = std::min(deadline, write_deadline_);
    if (soonest == Clock::time_point::max()) {
      loop_->run_one();
    } else if (loop_->run_one_until(soonest) == 0) {
      if (soonest == deadline) return false;
      has_stalled_ = true;
      Break();
    }
  }
  return true;
}

void Transport::CloseGently() {
  if (is_broken_) return;
  const Clock::time_point deadline =
      Clock::now() + std::min<Clock::duration>(patience_, std::chrono::seconds(5));
  shutdown(socket_->plain.native_handle(), SHUT_WR);
  std::vector<char> ignored(size_t{64} << 10);
  while (RunUntil([&] { return unfinished_ == 0; }, deadline) && !is_broken_) {
    BeginRead(ignored, [](size_t /*bytes*/) {});
  }
  Break();
  RunUntil([&] { return unfinished_ == 0; });
}

void Transport::Break() {
  is_broken_ = true;
  write_deadline_ = Clock::time_point::max();
  error_code ignored;
  socket_->plain.close(ignored);  // NOLINT(bugprone-unused-return-value): it repeats `ignored`.
}

Transport::Poster Transport::poster() const {
  return [loop = loop_](std::function<void()> task) { asio::post(*loop, std::move(task)); };
}

}  // namespace skulk::http
