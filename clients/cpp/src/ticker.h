// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <optional>
#include <string>

#include "failures.h"
#include "inbox.h"
#include "level.h"
#include "line.h"
#include "outbox.h"

namespace skulk::client {

class TickStream;

// Carries ticks from an outbox to an inbox, one at a time, over as many streams as that takes.
class Ticker {
 public:
  Ticker(Line& line, Level& level, Outbox& outbox, Inbox& inbox, std::string match_id);

  // Until the line is closed.
  void Run();

 private:
  void PlayOneStream();
  void Play(TickStream& stream);
  // Decides what becomes of the unanswered tick, and waits until it is time to try again.
  void Recover(const grpc::Status& status, Failure failure);
  void Refuse(const grpc::Status& status);
  void Blame(const grpc::Status& status, Failure failure);
  void Retry();
  // Whatever became of the tick in flight, the next starts with no blame.
  void Land();

  Line& line_;
  Level& level_;
  Outbox& outbox_;
  Inbox& inbox_;
  const std::string match_id_;
  std::string token_;
  std::optional<v1::TickRequest> in_flight_;
  // What befell the unanswered tick, and those that it has superseded.
  int breaks_ = 0;
  int silences_ = 0;
};

}  // namespace skulk::client
