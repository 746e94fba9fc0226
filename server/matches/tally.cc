#include "server/matches/tally.h"

#include "server/convert/shapes.h"

namespace skulk {

void Tally::Add(const RerunTick& played, const v1::TickResponse& response) {
  if (result_.ticks() == 0) result_.set_start_time(played.tick.time);
  result_.set_end_time(played.tick.time);
  result_.set_ticks(result_.ticks() + 1);
  accounts_.resize(agents_.size());
  for (int i = 0; i < response.moves_size(); ++i) {
    AddNpc(played.npcs[i], played.tick.npcs[i].position, response.moves(i));
  }
  for (int i = 0; i < response.seekers_size(); ++i) {
    const uint32_t observer = played.result.hunt.orders[i].observer;
    AddSeeker(played.observers[observer], played.tick.observers[observer].pose.position,
              response.seekers(i));
  }
  for (v1::MatchWarning warning : response.warnings()) {
    if (std::ranges::count(result_.warnings(), warning.code(), &v1::MatchWarning::code)) continue;
    warning.set_message(fmt::format("tick {}: {}", response.tick(), warning.message()));
    *result_.add_warnings() = warning;
  }
  if (played.differences.empty()) return;
  if (result_.differing_ticks() == 0) {
    *result_.mutable_first_difference() = played.differences[0].details;
  }
  result_.set_differing_ticks(result_.differing_ticks() + 1);
  for (const auto& [agent, details] : played.differences) {
    if (agent < 0) continue;
    v1::AgentSummary& summary = *accounts_[agent].summary;
    summary.set_differing(summary.differing() + 1);
  }
}

v1::ReplayResult Tally::Finish() {
  result_.set_same(result_.differing_ticks() == 0);
  return std::move(result_);
}

template <typename Move>
void Tally::AddMove(int agent, Point from, const Move& move) {
  Account& account = accounts_[agent];
  v1::AgentSummary& summary = *account.summary;
  if (summary.ticks() == 0) summary.set_id(agents_[agent].name);
  if (summary.error().empty()) summary.set_error(move.error());
  if (move.has_nudged_to()) from = FromProto(move.nudged_to());
  const Point step = move.has_position() ? FromProto(move.position()) - from : Point();
  const Point last = std::exchange(account.last_step, step);
  summary.set_ticks(summary.ticks() + 1);
  summary.set_walked(summary.walked() + Length(step));
  summary.set_reversals(summary.reversals() +
                        (Dot(step, last) < -0.5 * Length(step) * Length(last)));
  summary.set_nudged(summary.nudged() + move.has_nudged_to());
  summary.set_invalid(summary.invalid() + !move.has_position());
}

void Tally::AddNpc(int agent, Point from, const v1::NpcMove& move) {
  Account& account = accounts_[agent];
  if (account.npc == nullptr) account.npc = result_.add_npcs();
  v1::NpcSummary& npc = *account.npc;
  account.summary = npc.mutable_agent();
  AddMove(agent, from, move);
  const bool is_seen = move.status() == v1::NPC_STATUS_SEEN;
  npc.set_hidden(npc.hidden() + (move.status() == v1::NPC_STATUS_HIDDEN));
  npc.set_moving(npc.moving() + (move.status() == v1::NPC_STATUS_MOVING));
  npc.set_will_be_seen(npc.will_be_seen() + (move.status() == v1::NPC_STATUS_WILL_BE_SEEN));
  npc.set_seen(npc.seen() + is_seen);
  npc.set_cut_short(npc.cut_short() + move.cut_short());
  npc.set_sightings(npc.sightings() + (is_seen && !account.was_seen));
  account.was_seen = is_seen;
}

void Tally::AddSeeker(int agent, Point from, const v1::SeekerMove& move) {
  Account& account = accounts_[agent];
  if (account.seeker == nullptr) account.seeker = result_.add_seekers();
  v1::SeekerSummary& seeker = *account.seeker;
  account.summary = seeker.mutable_agent();
  AddMove(agent, from, move);
  seeker.set_exploring(seeker.exploring() + (move.state() == v1::SEEKER_STATE_EXPLORING));
  seeker.set_pursuing(seeker.pursuing() + (move.state() == v1::SEEKER_STATE_PURSUING));
  seeker.set_tracking(seeker.tracking() + (move.state() == v1::SEEKER_STATE_TRACKING));
  seeker.set_gave_up(seeker.gave_up() + move.gave_up());
}

}  // namespace skulk
