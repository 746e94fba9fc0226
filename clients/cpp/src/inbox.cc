// SPDX-License-Identifier: Apache-2.0

#include "inbox.h"

#include <utility>

namespace skulk::client {

void Inbox::Add(v1::RecordedTick tick) {
  auto added = std::make_shared<const v1::RecordedTick>(std::move(tick));
  // Freed once the lock is released.
  std::shared_ptr<const v1::RecordedTick> oldest;
  const std::scoped_lock lock(mutex_);
  error_ = grpc::Status::OK;
  recent_.push_back(added);
  newest_.swap(added);
  if (recent_.size() <= kept_ticks_) return;
  oldest.swap(recent_.front());
  recent_.pop_front();
}

void Inbox::Report(grpc::Status error) {
  const std::scoped_lock lock(mutex_);
  error_ = std::move(error);
}

void Inbox::SetConnected(bool connected) {
  const std::scoped_lock lock(mutex_);
  connected_ = connected;
}

Latest Inbox::At(double time) const {
  const std::scoped_lock lock(mutex_);
  if (!newest_) return {nullptr, false, error_, connected_};
  const v1::TickResponse& answer = newest_->response();
  return {{newest_, &answer}, time > answer.valid_until(), error_, connected_};
}

std::shared_ptr<const v1::RecordedTick> Inbox::Newest() const {
  const std::scoped_lock lock(mutex_);
  return newest_;
}

void Inbox::CopyRecentTo(v1::Recording& recording) const {
  std::unique_lock lock(mutex_);
  const auto recent = recent_;
  lock.unlock();
  for (const auto& tick : recent) {
    v1::RecordedTick& copy = *recording.add_ticks();
    copy = *tick;
    if (tick != recent.front()) copy.mutable_request()->clear_token();
  }
}

}  // namespace skulk::client
