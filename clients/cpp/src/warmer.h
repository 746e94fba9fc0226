// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <deque>
#include <future>
#include <mutex>

#include "inbox.h"
#include "level.h"
#include "line.h"

namespace skulk::client {

// Calls WarmLevel on a line of its own, so that no tick waits behind it.
class Warmer {
 public:
  Warmer(Line& line, Level& level, Inbox& inbox) : line_(line), level_(level), inbox_(inbox) {}

  // From any thread.
  std::shared_future<WarmOutcome> Add(v1::WarmLevelRequest sample);
  // Until the line is closed.
  void Run();

 private:
  struct Order {
    v1::WarmLevelRequest sample;
    std::promise<WarmOutcome> outcome;
  };

  bool Take(Order& order);
  WarmOutcome KeepTrying(v1::WarmLevelRequest& sample);
  grpc::Status Try(v1::WarmLevelRequest& sample, v1::WarmLevelResponse& answer);

  Line& line_;
  Level& level_;
  Inbox& inbox_;
  std::mutex mutex_;
  std::deque<Order> orders_;
};

}  // namespace skulk::client
