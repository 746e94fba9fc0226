#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming): it is Asio's.
}

namespace skulk {
struct Certificates;
}

namespace skulk::http {

using Clock = std::chrono::steady_clock;

struct TlsContext;
absl::StatusOr<std::shared_ptr<TlsContext>> MakeTlsContext(const Certificates& certificates);

// One client's socket, with or without TLS, and the loop in which its thread waits for anything.
// What is begun here ends within RunUntil, on that thread.
class Transport {
 public:
  // Given the bytes that were moved, which are none once it is broken.
  using Done = std::function<void(size_t)>;
  // Runs a task in the loop. Any thread may call it, even once the transport is gone.
  using Poster = std::function<void(std::function<void()>)>;

  // It owns the socket, and breaks if the client reads nothing for as long as `patience`.
  Transport(int socket, std::shared_ptr<TlsContext> tls, Clock::duration patience);
  ~Transport();

  absl::Status Handshake();
  void BeginRead(std::span<char> room, Done done);
  void BeginWrite(std::span<const std::string_view> pieces, Done done);
  void WriteAll(std::string_view bytes);

  // False if the deadline came first.
  bool RunUntil(const std::function<bool()>& condition,
                Clock::time_point deadline = Clock::time_point::max());

  // Closing a socket that has unread bytes would reset it, and lose the client the last reply.
  void CloseGently();
  void Break();

  bool is_broken() const { return is_broken_; }
  bool has_stalled() const { return has_stalled_; }
  Clock::duration patience() const { return patience_; }
  Poster poster() const;
  boost::asio::io_context& loop() { return *loop_; }

 private:
  struct Socket;

  void End(bool has_failed, size_t bytes, const Done& done);

  const Clock::duration patience_;
  std::shared_ptr<boost::asio::io_context> loop_;
  std::unique_ptr<Socket> socket_;
  Clock::time_point write_deadline_ = Clock::time_point::max();
  int unfinished_ = 0;
  bool is_broken_ = false;
  bool has_stalled_ = false;
};

}  // namespace skulk::http
