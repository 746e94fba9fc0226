#include "server/http/gateway.h"

#include <sys/resource.h>

#include <condition_variable>
#include <set>
#include <utility>  // Asio needs it first.
// clang-format off
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
// clang-format on

#include "server/access/lane.h"
#include "server/access/secrets.h"
#include "server/http/connection.h"
#include "server/http/origins.h"
#include "server/telemetry/log.h"

namespace skulk::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using namespace std::chrono_literals;

// So many connections past the limit are told why. Any more are only closed.
constexpr int kMostBeingRefused = 64;

// Each takes four descriptors, and the store and gRPC must not run out.
int WithinFileLimit(int connections) {
  rlimit files = {};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return connections;
  return static_cast<int>(std::min<rlim_t>(connections, files.rlim_cur / 8));
}

// Each connection has a thread, as each gRPC call has, so that no client waits for another's JSON.
class Listener final : public Gateway {
 public:
  Listener(GatewayOptions options, Server& server)
      : commons_{std::move(options), server, *server.metrics(),
                 Switchboard(server.InProcessChannel())},
        lane_("connections", WithinFileLimit(commons_.options.max_connections), commons_.metrics),
        acceptor_(loop_) {}

  ~Listener() override {
    loop_.stop();
    thread_ = {};
    acceptor_ = tcp::acceptor(loop_);
    commons_.is_stopping = true;
    std::unique_lock lock(mutex_);
    for (const Transport* transport : open_) transport->poster()([] {});
    if (closed_.wait_for(lock, 10s, [&] { return open_.empty(); })) return;
    for (Transport* transport : open_) transport->poster()([transport] { transport->Break(); });
    closed_.wait(lock, [&] { return open_.empty(); });
  }

  void Listen() {
    const std::string& address = commons_.options.address;
    std::string host = HostOf(address);
    if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
    // Clients differ on which address this name has first, but all of them try this one.
    if (host == "localhost") host = "127.0.0.1";
    const tcp::endpoint endpoint =
        *tcp::resolver(loop_)
             .resolve(host, address.substr(address.rfind(':') + 1), tcp::resolver::numeric_service)
             .begin();
    acceptor_ = tcp::acceptor(loop_, endpoint);
    port_ = acceptor_.local_endpoint().port();
    AcceptNext();
    thread_ = std::jthread([this] { loop_.run(); });
  }

  int port() const override { return port_; }

 private:
  void AcceptNext() {
    acceptor_.async_accept(peer_, [this](boost::system::error_code error, tcp::socket socket) {
      const absl::Status status = error ? absl::UnavailableError(error.message())
                                        : CatchExceptions([&] { return Take(socket); });
      if (!status.ok()) {
        LogSparingly(Severity::kWarning, "accept_failed", {{"error", MessageOf(status)}});
        // It has run out of files or threads, as a rule, and trying again at once would spin.
        std::this_thread::sleep_for(10ms);
      }
      AcceptNext();
    });
  }

  absl::Status Take(tcp::socket& socket) {
    const std::string host = peer_.address().to_string();
    Lane::Place place = lane_.HasRoom(host, 1) ? lane_.Barge(host) : nullptr;
    const bool has_room = place != nullptr;
    if (!has_room) {
      if (refused_.use_count() > kMostBeingRefused) {
        commons_.metrics.RecordRefusal(Refusal::kOverload);
        return absl::OkStatus();
      }
      place = refused_;
    }
    SKULK_RETURN_IF_ERROR(RefreshTls());
    socket.set_option(tcp::no_delay(true));
    const std::chrono::duration<double> patience(has_room ? commons_.options.stall_seconds : 1);
    auto transport = std::make_unique<Transport>(
        socket.native_handle(), tls_, std::chrono::duration_cast<Clock::duration>(patience));
    socket.release();
    Transport* open = transport.get();
    const std::scoped_lock lock(mutex_);
    std::thread([this, transport = std::move(transport), place = std::move(place), has_room,
                 peer = fmt::format("{}:{}", host, peer_.port())]() mutable {
      Serve(*transport, peer, has_room);
      place.reset();
      const std::scoped_lock leaving(mutex_);
      open_.erase(transport.get());
      transport.reset();
      closed_.notify_all();
    }).detach();
    open_.insert(open);
    return absl::OkStatus();
  }

  void Serve(Transport& transport, const std::string& peer, bool has_room) {
    const absl::Status status = CatchExceptions([&] {
      Connection(commons_, transport, peer, has_room).Serve();
      return absl::OkStatus();
    });
    if (status.ok()) return;
    LogSparingly(Severity::kError, "connection_failed",
                 {{"peer", peer}, {"error", MessageOf(status)}});
  }

  absl::Status RefreshTls() {
    std::shared_ptr<const Certificates> latest = commons_.server.secrets().certificates();
    if (latest == certificates_) return absl::OkStatus();
    SKULK_ASSIGN_OR_RETURN(tls_, MakeTlsContext(*latest));
    certificates_ = std::move(latest);
    return absl::OkStatus();
  }

  Commons commons_;
  Lane lane_;
  const Lane::Place refused_ = std::make_shared<char>();  // Its owners are being refused.
  std::shared_ptr<const Certificates> certificates_;
  std::shared_ptr<TlsContext> tls_;
  asio::io_context loop_;
  tcp::acceptor acceptor_;
  tcp::endpoint peer_;
  int port_ = 0;
  std::mutex mutex_;
  std::condition_variable closed_;
  std::set<Transport*> open_;
  std::jthread thread_;
};

}  // namespace
}  // namespace skulk::http

namespace skulk {

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Start(GatewayOptions options, Server& server) {
  const std::string address = options.address;
  options.hosts.push_back(http::HostOf(address));
  auto listener = std::make_unique<http::Listener>(std::move(options), server);
  try {
    listener->Listen();
  } catch (const boost::system::system_error& error) {
    return FailedPrecondition("--http: cannot listen on {}: {}", Quoted(address),
                              error.code().message());
  }
  return listener;
}

}  // namespace skulk
