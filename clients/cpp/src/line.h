// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/completion_queue.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <string>

#include "skulk/client/match.h"

namespace skulk::client {

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point kNever = Clock::time_point::max();
Clock::time_point After(double seconds);
// The error for a server that outlasted them.
grpc::Status SilentFor(double seconds);

// One of gRPC's asynchronous steps. It must not be destroyed while it is pending.
struct Operation {
  void* Begin() {
    is_pending = true;
    return this;
  }

  bool is_pending = false;
  bool succeeded = false;
};

// One thread's way to the server, on which every wait can be cut short. Only Wake, Close and
// is_closed are for other threads.
class Line {
 public:
  Line(std::string address, MatchOptions options);
  ~Line();

  // Has the current or the next wait look at its condition again.
  void Wake();
  void Close();
  bool is_closed() const { return is_closed_; }

  // False if the deadline or Close came first.
  bool WaitUntil(const std::function<bool()>& condition, Clock::time_point deadline = kNever);
  // Waits even after Close, so the operation's call must have ended or been cancelled.
  void Settle(const Operation& operation);

  // Waits for longer after each failure in a row. The next call then has a new connection, which
  // may reach another replica.
  void BackOff();
  void ResetBackOff() { failures_ = 0; }

  // Makes a unary call, with a stub's Async method.
  template <typename Stub, typename Reader, typename Request, typename Response>
  grpc::Status Call(Reader (Stub::*method)(grpc::ClientContext*, const Request&,
                                           grpc::CompletionQueue*),
                    const Request& request, Response& response) {
    Stub stub(channel());
    grpc::ClientContext context;
    Authorize(context);
    grpc::Status status;
    Operation finish;
    const Reader reader = (stub.*method)(&context, request, &queue_);
    reader->Finish(&response, &status, finish.Begin());
    if (std::optional<grpc::Status> silence = AwaitReply(context, finish)) return *silence;
    return status;
  }

  const std::shared_ptr<grpc::Channel>& channel();
  grpc::CompletionQueue* queue() { return &queue_; }
  void Authorize(grpc::ClientContext& context) const;
  double silence_seconds() const { return options_.silence_seconds; }

 private:
  // False at the deadline.
  bool HandleEvent(Clock::time_point deadline);
  // Gives an error if it had to cancel the call.
  std::optional<grpc::Status> AwaitReply(grpc::ClientContext& context, const Operation& finish);

  const std::string address_;
  const MatchOptions options_;
  grpc::CompletionQueue queue_;
  std::shared_ptr<grpc::Channel> channel_;
  int failures_ = 0;
  // A large level may take longer than any tick, so each call that is given up doubles this.
  double call_seconds_;
  std::minstd_rand jitter_{std::random_device()()};

  std::atomic<bool> is_closed_ = false;
  std::mutex bell_mutex_;
  bool is_ringing_ = false;
  grpc::Alarm bell_;
};

}  // namespace skulk::client
