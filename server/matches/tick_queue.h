#pragma once

#include <absl/status/status.h>

#include <condition_variable>
#include <mutex>
#include <optional>

#include "server/matches/match.h"

namespace skulk {

// The ticks of one stream that wait for an answer: the first, for it starts the match's clock, and
// the newest, which takes over what must not be lost from those that it supersedes. Any thread may
// call it.
class TickQueue {
 public:
  struct Waiting {
    v1::TickRequest request;
    Match::Clock::time_point received;
    uint32_t skipped = 0;
  };

  // False if that has closed the queue, or it was closed already.
  bool Add(v1::TickRequest request);
  // The first error stands, and drops the ticks that wait. With none, they are still answered.
  void Close(absl::Status reason);

  // Waits. Nothing once the queue is closed and empty, or from the deadline on.
  std::optional<Waiting> Take(Match::Clock::time_point deadline);
  absl::Status reason() const;
  bool IsClosed() const;
  bool HasFailed() const { return !reason().ok(); }

 private:
  absl::Status Supersede(v1::TickRequest& request);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool has_begun_ = false;
  std::string level_id_;
  std::string match_id_;
  std::optional<Waiting> first_;
  std::optional<Waiting> newest_;
  std::optional<absl::Status> reason_;
};

}  // namespace skulk
