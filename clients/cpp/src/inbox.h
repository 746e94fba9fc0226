// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "skulk/client/match.h"
#include "skulk/v1/replay.pb.h"

namespace skulk::client {

// What has come of a match's ticks. Thread-safe, and no lock is held while a message is copied.
class Inbox {
 public:
  explicit Inbox(std::size_t kept_ticks) : kept_ticks_(kept_ticks) {}

  // Its request has the token that came before it, and its response has none.
  void Add(v1::RecordedTick tick);
  void Report(grpc::Status error);
  void SetConnected(bool connected);

  Latest At(double time) const;
  // Null before the first.
  std::shared_ptr<const v1::RecordedTick> Newest() const;
  void CopyRecentTo(v1::Recording& recording) const;

 private:
  const std::size_t kept_ticks_;
  mutable std::mutex mutex_;
  std::shared_ptr<const v1::RecordedTick> newest_;
  std::deque<std::shared_ptr<const v1::RecordedTick>> recent_;
  grpc::Status error_;
  bool connected_ = false;
};

}  // namespace skulk::client
