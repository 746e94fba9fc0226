// Who may make a call, and whether there is room for it. Every handler goes through here.
#pragma once

#include <atomic>

#include "core/base/status.h"
#include "server/access/lane.h"
#include "server/access/stall_watch.h"
#include "server/access/tokens.h"
#include "server/server.h"

namespace skulk {

enum class Traffic { kCalls, kWatches, kStreams, kTicks, kFirstTicks };

struct Access {
  Scopes scopes;  // Any one will do.
  Traffic traffic = Traffic::kCalls;
};

inline constexpr Access kAnyScope = {kQueryScope | kAnalyseScope};
inline constexpr Access kQuery = {kQueryScope};
inline constexpr Access kAnalyse = {kAnalyseScope};
inline constexpr Access kWatch = {kAnalyseScope, Traffic::kWatches};
inline constexpr Access kAdmin = {kAdminScope};

class Gate;

// A call that was let in.
class Ticket {
 public:
  Ticket(Gate& gate, grpc::ServerContext& call) : gate_(gate), call_(call) {}
  Ticket(const Ticket&) = delete;
  Ticket& operator=(const Ticket&) = delete;
  ~Ticket();

  absl::Status Admit(Access access);
  const Grant& grant() const { return grant_; }

  // For each tick of a stream, which counts as a call; the first was paid for by opening it. Only a
  // new match is refused for want of room.
  absl::StatusOr<Lane::Place> AdmitTick(bool begins_match);

  // For an upload: room for so many more bytes until the call ends, and a limit on each wait.
  absl::Status Reserve(int64_t bytes);
  StallWatch::Wait AwaitClient();

 private:
  absl::Status Authorise(absl::StatusOr<Grant> grant, Scopes scopes);
  absl::Status Refuse(Refusal reason, absl::Status status);
  absl::Status RefuseNewMatch();

  Gate& gate_;
  grpc::ServerContext& call_;
  std::string client_;
  Grant grant_;
  Lane::Place place_;
  int64_t reserved_bytes_ = 0;
  bool has_ticked_ = false;
};

class Gate {
 public:
  // With no tokens, anyone may do anything. `asleep` counts the ticks that wait for a table.
  Gate(const LoadOptions& load, Tokens* tokens, Metrics& metrics, std::function<int()> asleep);

  // The one place where an error becomes a gRPC status; the codes are the same. The handler may
  // take the ticket.
  template <typename Handler>
  grpc::Status Serve(grpc::ServerContext* call, Access access, Handler handler) {
    const absl::Status status = CatchExceptions([&]() -> absl::Status {
      Ticket ticket(*this, *call);
      SKULK_RETURN_IF_ERROR(ticket.Admit(access));
      if constexpr (std::is_invocable_v<Handler, Ticket&>) {
        return handler(ticket);
      } else {
        return handler();
      }
    });
    return {static_cast<grpc::StatusCode>(status.code()), MessageOf(status)};
  }

  StallWatch& stalls() { return stalls_; }

 private:
  friend class Ticket;

  Tokens* tokens_;
  Metrics& metrics_;
  Lane calls_;
  Lane watches_;
  Lane streams_;
  Lane ticks_;
  StallWatch stalls_;
  std::atomic<int64_t> uploaded_bytes_ = 0;
};

}  // namespace skulk
