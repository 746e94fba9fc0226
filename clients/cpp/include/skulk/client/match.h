// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <grpcpp/security/credentials.h>
#include <grpcpp/support/status.h>

#include <cstddef>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "skulk/v1/level.pb.h"
#include "skulk/v1/match.pb.h"

namespace skulk::client {

struct MatchOptions {
  // The bearer token, if the server needs one.
  std::string token;
  // For TLS, grpc::SslCredentials(). Without any, nothing is encrypted.
  std::shared_ptr<grpc::ChannelCredentials> credentials;
  // How many answered ticks Save writes.
  std::size_t kept_ticks = 300;
  // A server that owes an answer for so long counts as lost.
  double silence_seconds = 10;
  // For the server's logs. Random unless given.
  std::string match_id;
};

// How a match stood when it was asked. Later answers do not change it.
struct Latest {
  // The newest, or null before the first.
  std::shared_ptr<const v1::TickResponse> answer;
  // There is an answer, and the time is past its `valid_until`.
  bool expired = false;
  // The last failure, or OK if an answer has come since.
  grpc::Status error;
  bool connected = false;
};

// How a warming ended.
struct WarmOutcome {
  // Empty unless the error is OK.
  v1::WarmLevelResponse answer;
  grpc::Status error;
};

// One match on one level. Threads of its own connect, reconnect and resume, so nothing here waits
// for the network, and every failure is reported by Latest. Any thread may call any method.
class Match {
 public:
  // `address` is HOST:PORT. The level is submitted whenever the server lacks it.
  Match(const std::string& address, v1::LevelDefinition definition,
        const MatchOptions& options = {});
  // For a level that the server has already.
  Match(const std::string& address, std::string level_id, const MatchOptions& options = {});

  // One that has been moved from may only be assigned to or destroyed.
  Match(Match&& other) noexcept;
  Match& operator=(Match&& other) noexcept;
  // Abandons whatever is unanswered.
  ~Match();

  // Has the server build the tables that such observers and NPCs need, and keeps trying while it is
  // out of reach. A loading screen may poll the future with `wait_for`. It may also be ignored, for
  // a refusal is the latest error too. If the match ends first, the error is CANCELLED.
  std::shared_future<WarmOutcome> Warm(v1::WarmLevelRequest sample);

  // Fills in `level_id`, `match_id`, `tick`, `token` and `with_token`, and returns the `tick`. A
  // request that still waits its turn is superseded, and hands on its events and evidence.
  std::uint64_t Send(v1::TickRequest request);

  // Times are on the match's clock.
  client::Latest Latest(double time) const;

  // Where the newest answer has an NPC or a seeker at a time: on its way from where the request had
  // it, along its waypoints, until the answer expires. Nothing if it has no move in that answer.
  std::optional<v1::Point> Position(std::string_view id, double time) const;

  // Writes the recent ticks for `skulk replay`. This one does wait, for the disk.
  grpc::Status Save(const std::string& path) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace skulk::client
