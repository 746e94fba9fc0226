// SPDX-License-Identifier: Apache-2.0

#include "tick_stream.h"

#include <utility>

namespace skulk::client {

TickStream::TickStream(Line& line) : line_(line), stub_(line.channel()) {
  line_.Authorize(context_);
  call_ = stub_.AsyncStreamTicks(&context_, line_.queue(), start_.Begin());
}

TickStream::~TickStream() { Abandon(); }

bool TickStream::Open() {
  if (!Await(start_, line_.EndOfPatience())) return false;
  call_->Read(&reply_, read_.Begin());
  return true;
}

bool TickStream::IdleUntil(const std::function<bool()>& condition) {
  return line_.WaitUntil([&] { return !read_.is_pending || condition(); }) && read_.is_pending;
}

std::optional<v1::TickResponse> TickStream::Ask(const v1::TickRequest& request) {
  const Clock::time_point deadline = line_.EndOfPatience();
  call_->Write(request, write_.Begin());
  // If the write fails, the read says why.
  Await(write_, deadline);
  if (was_silent_ || !Await(read_, deadline) || reply_.closing()) return std::nullopt;
  v1::TickResponse answer = std::exchange(reply_, {});
  call_->Read(&reply_, read_.Begin());
  return answer;
}

grpc::Status TickStream::Finish() {
  if (!was_silent_ && !read_.is_pending && read_.succeeded && reply_.closing()) {
    closing_token_ = reply_.token();
    call_->Read(&reply_, read_.Begin());
    Await(read_, line_.EndOfPatience());
  }
  if (!was_silent_ && !line_.is_closed()) {
    call_->Finish(&status_, finish_.Begin());
    Await(finish_, line_.EndOfPatience());
  }
  Abandon();
  if (was_silent_) return line_.Silence();
  // As it does when it cannot decode a request.
  if (status_.ok()) return {grpc::UNAVAILABLE, "the stream was ended without an answer"};
  return status_;
}

bool TickStream::Await(const Operation& operation, Clock::time_point deadline) {
  if (line_.WaitUntil([&] { return !operation.is_pending; }, deadline)) return operation.succeeded;
  was_silent_ = true;
  return false;
}

void TickStream::Abandon() {
  context_.TryCancel();
  for (const Operation* each : {&start_, &write_, &read_, &finish_}) line_.Settle(*each);
}

}  // namespace skulk::client
