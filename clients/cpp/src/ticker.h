// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <optional>
#include <string>

#include "inbox.h"
#include "level.h"
#include "line.h"
#include "outbox.h"

namespace skulk::client {

class TickStream;

// Carries ticks from an outbox to an inbox, one at a time, over as many streams as that takes.
class Ticker {
 public:
  Ticker(Line& line, Level& level, Outbox& outbox, Inbox& inbox);

  // Until the line is closed.
  void Run();

 private:
  void PlayOneStream();
  // True if the stream ended with a tick in flight.
  bool Play(TickStream& stream);
  void Recover(const grpc::Status& status, bool was_in_flight);

  Line& line_;
  Level& level_;
  Outbox& outbox_;
  Inbox& inbox_;
  const std::string match_id_;
  std::string token_;
  std::optional<v1::TickRequest> unanswered_;
  // It is then never merged, so that a newer tick cannot be blamed for it.
  bool has_ended_a_connection_ = false;
};

}  // namespace skulk::client
