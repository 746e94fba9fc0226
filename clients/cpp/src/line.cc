// SPDX-License-Identifier: Apache-2.0

#include "line.h"

#include <grpc/support/time.h>
#include <grpcpp/create_channel.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

namespace skulk::client {
namespace {

constexpr double kFirstBackOffSeconds = 0.05;
constexpr double kMostBackOffSeconds = 2;

// gRPC takes only the system's clock from <chrono>, and that may be set back.
gpr_timespec ToGrpc(Clock::time_point deadline) {
  if (deadline == kNever) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  const auto left = std::chrono::ceil<std::chrono::microseconds>(deadline - Clock::now());
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                      gpr_time_from_micros(left.count(), GPR_TIMESPAN));
}

}  // namespace

Clock::time_point After(double seconds) {
  constexpr double kYear = 365 * 86'400;
  if (seconds > kYear) return kNever;
  return Clock::now() + std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(seconds));
}

grpc::Status SilentFor(double seconds) {
  std::ostringstream message;
  message << "the server was silent for " << seconds << " s";
  return {grpc::UNAVAILABLE, message.str()};
}

Line::Line(std::string address, MatchOptions options)
    : address_(std::move(address)),
      options_(std::move(options)),
      call_seconds_(options_.silence_seconds) {}

Line::~Line() {
  queue_.Shutdown();
  void* tag = nullptr;
  bool succeeded = false;
  while (queue_.Next(&tag, &succeeded)) {
  }
}

void Line::Wake() {
  const std::scoped_lock lock(bell_mutex_);
  if (std::exchange(is_ringing_, true)) return;
  bell_.Set(&queue_, gpr_inf_past(GPR_CLOCK_MONOTONIC), &bell_);
}

void Line::Close() {
  is_closed_ = true;
  Wake();
}

bool Line::WaitUntil(const std::function<bool()>& condition, Clock::time_point deadline) {
  while (!is_closed_) {
    if (condition()) return true;
    // A queue that is woken often enough never times out.
    if (Clock::now() >= deadline || !HandleEvent(deadline)) break;
  }
  return false;
}

void Line::Settle(const Operation& operation) {
  while (operation.is_pending) HandleEvent(kNever);
}

void Line::BackOff() {
  channel_.reset();
  const double most = std::min(std::ldexp(kFirstBackOffSeconds, failures_), kMostBackOffSeconds);
  if (most < kMostBackOffSeconds) ++failures_;
  WaitUntil([] { return false; }, After(std::uniform_real_distribution(most / 2, most)(jitter_)));
}

const std::shared_ptr<grpc::Channel>& Line::channel() {
  if (channel_) return channel_;
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Or else a new channel would take over the lost connection.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(-1);
  channel_ = grpc::CreateCustomChannel(
      address_, options_.credentials ? options_.credentials : grpc::InsecureChannelCredentials(),
      arguments);
  return channel_;
}

void Line::Authorize(grpc::ClientContext& context) const {
  if (!options_.token.empty()) context.AddMetadata("authorization", "Bearer " + options_.token);
}

bool Line::HandleEvent(Clock::time_point deadline) {
  void* tag = nullptr;
  bool succeeded = false;
  if (queue_.AsyncNext(&tag, &succeeded, ToGrpc(deadline)) != grpc::CompletionQueue::GOT_EVENT) {
    return false;
  }
  if (tag == &bell_) {
    const std::scoped_lock lock(bell_mutex_);
    is_ringing_ = false;
  } else {
    *static_cast<Operation*>(tag) = {false, succeeded};
  }
  return true;
}

std::optional<grpc::Status> Line::AwaitReply(grpc::ClientContext& context,
                                             const Operation& finish) {
  if (WaitUntil([&] { return !finish.is_pending; }, After(call_seconds_))) return std::nullopt;
  context.TryCancel();
  Settle(finish);
  return SilentFor(std::exchange(call_seconds_, 2 * call_seconds_));
}

}  // namespace skulk::client
