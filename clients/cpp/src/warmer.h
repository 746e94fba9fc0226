// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <deque>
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
  void Add(v1::WarmLevelRequest sample);
  // Until the line is closed.
  void Run();

 private:
  bool Take(v1::WarmLevelRequest& sample);
  // False if it should be tried again.
  bool Warm(v1::WarmLevelRequest& sample);

  Line& line_;
  Level& level_;
  Inbox& inbox_;
  std::mutex mutex_;
  std::deque<v1::WarmLevelRequest> samples_;
};

}  // namespace skulk::client
