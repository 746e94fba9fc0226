// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "line.h"
#include "skulk/v1/match.grpc.pb.h"

namespace skulk::client {

// One call of StreamTicks. Once a method has failed, only Finish may be called.
class TickStream {
 public:
  explicit TickStream(Line& line);
  ~TickStream();

  bool Open();
  // Waits for the condition, and fails if the stream ends first.
  bool IdleUntil(const std::function<bool()>& condition);
  std::optional<v1::TickResponse> Ask(const v1::TickRequest& request, double seconds);
  // Why it ended, which is never OK.
  grpc::Status Finish();

  bool was_silent() const { return was_silent_; }
  // The token of the `closing` reply, if the server sent one.
  const std::optional<std::string>& closing_token() const { return closing_token_; }

 private:
  // Sets the time for the Awaits that follow, together.
  void Allow(double seconds);
  bool Await(const Operation& operation);
  void Abandon();

  Line& line_;
  v1::MatchService::Stub stub_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::TickRequest, v1::TickResponse>> call_;
  // A read is always pending, so that the end of an idle stream is noticed.
  Operation start_, write_, read_, finish_;
  v1::TickResponse reply_;
  grpc::Status status_;
  double allowed_seconds_ = 0;
  Clock::time_point deadline_;
  bool was_silent_ = false;
  std::optional<std::string> closing_token_;
};

}  // namespace skulk::client
