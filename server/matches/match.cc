#include "server/matches/match.h"

#include "server/convert/match.h"
#include "server/matches/token.h"
#include "server/telemetry/log.h"

namespace skulk {

absl::Status Validate(const v1::KnownPatrol& patrol) {
  SKULK_RETURN_IF_ERROR(CheckLength("analysis_id", patrol.analysis_id()));
  SKULK_RETURN_IF_ERROR(CheckNotNegative("time", patrol.time()));
  return CheckNotNegative("tolerance", patrol.tolerance());
}

KnownPatrol KnownPatrolOf(const v1::KnownPatrol& given, const CachedPlaybook& cached) {
  KnownPatrol patrol = {cached.analysis.plan, cached.playbook, given.time()};
  if (given.has_tolerance()) patrol.tolerance = given.tolerance();
  return patrol;
}

TickWarning MemoryReset(const absl::Status& token_error) {
  return {TickWarning::Code::kMemoryReset,
          fmt::format("token: {}, so the match is begun anew", MessageOf(token_error))};
}

absl::StatusOr<SharedLevel> OpenForMatch(LevelLibrary& levels, const std::string& level_id) {
  absl::StatusOr<SharedLevel> level = levels.Open(level_id, {});
  SKULK_RETURN_IF_ERROR(Within("level_id: ", level.status()));
  return level;
}

absl::Status Match::Play(const v1::TickRequest& request, Clock::time_point received,
                         const Context& context, v1::TickResponse* response) {
  absl::Status status = CatchExceptions([&] { return Answer(request, context, response); });
  const double seconds = std::chrono::duration<double>(Clock::now() - received).count();
  metrics_.RecordTick(transport_, status.ok(), seconds);
  const bool is_slow = 1000 * seconds > slow_ms_;
  if (is_slow) metrics_.Count(Incident::kSlowTick);
  if (is_slow || !status.ok()) {
    LogSparingly(status.ok() ? Severity::kWarning : Severity::kInfo,
                 status.ok() ? "tick_slow" : "tick_failed",
                 {{"match_id", request.match_id().substr(0, kMaxNameBytes)},
                  {"level_id", request.level_id().substr(0, kMaxNameBytes)},
                  {"tick", static_cast<int64_t>(request.tick())},
                  {"seconds", seconds},
                  {"error", MessageOf(status)}});
  }
  return status;
}

absl::Status Match::Answer(const v1::TickRequest& request, const Context& context,
                           v1::TickResponse* response) {
  SKULK_RETURN_IF_ERROR(CheckLength("match_id", request.match_id()));
  SKULK_RETURN_IF_ERROR(CheckNotNegative("token_interval", request.token_interval()));
  SKULK_ASSIGN_OR_RETURN(Tick tick, FromProto(request));
  SKULK_ASSIGN_OR_RETURN(const SharedLevel level, OpenForMatch(levels_, request.level_id()));
  const absl::StatusOr<SharedNetwork> network = models_.Open(request.perception().model_id());
  SKULK_RETURN_IF_ERROR(Within("perception.model_id: ", network.status()));
  tick.perception.network = *network;

  std::shared_ptr<const CachedPlaybook> playbook;
  std::optional<KnownPatrol> patrol;
  if (request.has_known_patrol()) {
    const v1::KnownPatrol& given = request.known_patrol();
    SKULK_RETURN_IF_ERROR(Within("known_patrol.", Validate(given)));
    const auto found = workshop_.PlaybookOf(level, given.analysis_id(), context);
    SKULK_RETURN_IF_ERROR(Within("known_patrol.analysis_id: ", found.status()));
    playbook = *found;
    patrol.emplace(KnownPatrolOf(given, *playbook));
  }

  absl::StatusOr<MatchMemory> resumed = memory_;
  if (!request.token().empty()) {
    resumed = ReadToken(request.token(), {request.level_id(), request.match_id()});
  }
  const MatchMemory none;
  const MatchMemory& memory = resumed.ok() ? *resumed : none;
  SKULK_ASSIGN_OR_RETURN(
      TickResult result,
      PlayTick(level->sight, tick, memory, patrol ? &*patrol : nullptr,
               workshop_.TablesOf(level, context), workshop_.TerrainsOf(level, context), context));
  if (!resumed.ok()) result.warnings.push_back(MemoryReset(resumed.status()));
  ToProto(result, request, response);

  Metrics::MovesByStatus counts = {};
  for (const NpcMove& move : result.moves) ++counts[static_cast<int>(move.status)];
  metrics_.RecordMoves(counts);
  for (const SeekerOrder& order : result.hunt.orders) {
    metrics_.RecordSeeker(static_cast<int>(order.move.state), order.move.gave_up);
  }
  metrics_.RecordPairs(result.notices.size());
  level_id_ = request.level_id();
  match_id_ = request.match_id();
  memory_ = std::move(result.memory);
  return absl::OkStatus();
}

std::string Match::Token() const {
  return memory_.time ? WriteToken(memory_, {level_id_, match_id_}) : "";
}

}  // namespace skulk
