#pragma once

#include <chrono>

#include "core/match/play.h"
#include "server/jobs/workshop.h"
#include "server/models/model_library.h"
#include "skulk/v1/match.pb.h"

namespace skulk {

// The level of a run-time query. It is compiled to the end even if the caller gives up, for a
// game's deadlines may all be shorter than that takes.
absl::StatusOr<SharedLevel> OpenForMatch(LevelLibrary& levels, const std::string& level_id);

// What a live tick and a rerun one do alike. The playbook must outlive the patrol.
absl::Status Validate(const v1::KnownPatrol& patrol);
KnownPatrol KnownPatrolOf(const v1::KnownPatrol& given, const CachedPlaybook& cached);
TickWarning MemoryReset(const absl::Status& token_error);

// One match's ticks, for as long as a call or a stream lasts. For one thread.
class Match {
 public:
  using Clock = std::chrono::steady_clock;

  Match(LevelLibrary& levels, ModelLibrary& models, Workshop& workshop, Metrics& metrics,
        TickTransport transport, double slow_ms)
      : levels_(levels),
        models_(models),
        workshop_(workshop),
        metrics_(metrics),
        transport_(transport),
        slow_ms_(slow_ms) {}

  // Fills in all but the token. A tick that is refused changes nothing.
  absl::Status Play(const v1::TickRequest& request, Clock::time_point received,
                    const Context& context, v1::TickResponse* response);

  // For the tick that was played last; empty if none was.
  std::string Token() const;

 private:
  absl::Status Answer(const v1::TickRequest& request, const Context& context,
                      v1::TickResponse* response);

  LevelLibrary& levels_;
  ModelLibrary& models_;
  Workshop& workshop_;
  Metrics& metrics_;
  TickTransport transport_;
  double slow_ms_;
  std::string level_id_;
  std::string match_id_;
  MatchMemory memory_;
};

}  // namespace skulk
