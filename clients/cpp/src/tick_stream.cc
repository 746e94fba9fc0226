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
  Allow(line_.silence_seconds());
  if (!Await(start_)) return false;
  call_->Read(&reply_, read_.Begin());
  return true;
}

bool TickStream::IdleUntil(const std::function<bool()>& condition) {
  return line_.WaitUntil([&] { return !read_.is_pending || condition(); }) && read_.is_pending;
}

std::optional<v1::TickResponse> TickStream::Ask(const v1::TickRequest& request, double seconds) {
  Allow(seconds);
  call_->Write(request, write_.Begin());
  // If the write fails, the read says why.
  Await(write_);
  if (was_silent_ || !Await(read_) || reply_.closing()) return std::nullopt;
  v1::TickResponse answer = std::exchange(reply_, {});
  call_->Read(&reply_, read_.Begin());
  return answer;
}

grpc::Status TickStream::Finish() {
  if (!was_silent_) Allow(line_.silence_seconds());
  if (!was_silent_ && !read_.is_pending && read_.succeeded && reply_.closing()) {
    closing_token_ = reply_.token();
    call_->Read(&reply_, read_.Begin());
    Await(read_);
  }
  if (!was_silent_ && !line_.is_closed()) {
    call_->Finish(&status_, finish_.Begin());
    Await(finish_);
  }
  Abandon();
  if (was_silent_) return SilentFor(allowed_seconds_);
  // As it does when it cannot decode a request.
  if (status_.ok()) return {grpc::UNAVAILABLE, "the stream was ended without an answer"};
  return status_;
}

void TickStream::Allow(double seconds) {
  allowed_seconds_ = seconds;
  deadline_ = After(seconds);
}

bool TickStream::Await(const Operation& operation) {
  if (line_.WaitUntil([&] { return !operation.is_pending; }, deadline_)) return operation.succeeded;
  was_silent_ = true;
  return false;
}

void TickStream::Abandon() {
  context_.TryCancel();
  for (const Operation* each : {&start_, &write_, &read_, &finish_}) line_.Settle(*each);
}

}  // namespace skulk::client
