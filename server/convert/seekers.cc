#include "server/convert/seekers.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include "core/seeking/limits.h"
#include "server/convert/enums.h"

namespace skulk {
namespace {

// The API's enums list the same values in the same order.
static_assert(static_cast<int>(Tactic::kLastKnown) + 1 == v1::TACTIC_LAST_KNOWN);
static_assert(static_cast<int>(SeekerState::kInvalid) + 1 == v1::SEEKER_STATE_INVALID);

absl::Status ReadChoices(const v1::Seeker& given, Seeker& seeker) {
  SKULK_ASSIGN_OR_RETURN(seeker.tactic, FromProto(given.tactic()));
  if (!given.has_leash()) return absl::OkStatus();
  SKULK_ASSIGN_OR_RETURN(seeker.leash, FromProto(given.leash()));
  return absl::OkStatus();
}

absl::StatusOr<Evidence> Read(const v1::Evidence& given, std::span<const Target> targets) {
  if (!given.has_position()) return InvalidArgument("position: give one");
  Evidence evidence = {{FromProto(given.position()), given.radius()}};
  if (given.has_confidence()) evidence.confidence = given.confidence();
  if (!given.target_id().empty()) {
    const auto target = std::ranges::find(targets, given.target_id(), &Target::id);
    if (target == targets.end()) {
      return InvalidArgument("target_id: no target is {}", Quoted(given.target_id()));
    }
    evidence.target = target - targets.begin();
  }
  if (given.has_hearers()) {
    const Repeated<std::string>& ids = given.hearers().ids();
    SKULK_RETURN_IF_ERROR(CheckCount("hearers.ids", ids.size(), kMaxObservers));
    std::ranges::transform(ids, evidence.hearers.emplace(ids.size()).begin(), Fingerprint);
  }
  return evidence;
}

void ToProto(const SeekerOrder& order, const v1::TickRequest& request, v1::SeekerMove* out) {
  const SeekerMove& move = order.move;
  out->set_observer_id(request.observers(static_cast<int>(order.observer)).id());
  out->set_state(static_cast<v1::SeekerState>(static_cast<int>(move.state) + 1));
  if (!order.fault.ok()) {
    out->set_error(MessageOf(order.fault));
    return;
  }
  ToProto(move.way[0], out->mutable_position());
  out->set_heading(move.heading);
  for (const Waypoint& waypoint : order.waypoints) ToProto(waypoint, out->add_waypoints());
  if (move.goal) ToProto(*move.goal, out->mutable_goal());
  if (move.target) out->set_target_id(request.targets(static_cast<int>(*move.target)).id());
  out->set_gave_up(move.gave_up);
  if (order.nudged_to) ToProto(*order.nudged_to, out->mutable_nudged_to());
}

void ToProto(const SearchMap& map, const v1::TickRequest& request, v1::SearchMap* out) {
  for (const uint32_t observer : map.seekers) {
    out->add_observer_ids(request.observers(static_cast<int>(observer)).id());
  }
  ToProto(OriginOf(map.grid), out->mutable_origin());
  out->set_cell_size(map.grid.cell_size);
  out->set_width(map.grid.width);
  out->set_height(map.grid.height);
  out->mutable_unknown()->Add(map.is_unknown.begin(), map.is_unknown.end());
  for (const auto& [target, last_place, last_time, probabilities] : map.layers) {
    v1::Belief& belief = *out->add_beliefs();
    if (target) belief.set_target_id(request.targets(static_cast<int>(*target)).id());
    ToProto(last_place.centre, belief.mutable_last_position());
    belief.set_last_time(last_time);
    belief.mutable_probabilities()->Add(probabilities.begin(), probabilities.end());
  }
}

}  // namespace

absl::StatusOr<Disc> FromProto(const v1::Leash& leash) {
  if (!leash.has_anchor()) return InvalidArgument("leash.anchor: give one");
  SKULK_RETURN_IF_ERROR(CheckPositive("leash.length", leash.length()));
  return Disc{FromProto(leash.anchor()), leash.length()};
}

absl::StatusOr<Tactic> FromProto(v1::Tactic tactic) {
  if (!v1::Tactic_IsValid(tactic)) return UnknownValue("tactic", tactic);
  return tactic == v1::TACTIC_UNSPECIFIED ? Tactic::kSweep : static_cast<Tactic>(tactic - 1);
}

Seeker FromProto(const v1::Seeker& seeker) {
  Seeker read = {.speed = seeker.speed(),
                 .radius = seeker.radius(),
                 .knows_map = seeker.knows_map(),
                 .keeps_own_map = seeker.keeps_own_map(),
                 .notices_gradually = seeker.notices_gradually()};
  if (seeker.has_turn_rate()) read.turn_rate = seeker.turn_rate();
  if (seeker.has_give_up_seconds()) read.give_up_seconds = seeker.give_up_seconds();
  if (seeker.has_alert_at()) read.alert_at = seeker.alert_at();
  read.fault = ReadChoices(seeker, read);
  return read;
}

absl::StatusOr<SearchSettings> FromProto(const v1::Search& search,
                                         std::span<const Target> targets) {
  SearchSettings settings = {.seed = search.seed(), .wants_maps = search.with_maps()};
  if (search.has_cell_size()) settings.cell_size = search.cell_size();
  SKULK_RETURN_IF_ERROR(CheckCount("search.evidence", search.evidence_size(), kMaxEvidence));
  for (int i = 0; i < search.evidence_size(); ++i) {
    absl::StatusOr<Evidence> evidence = Read(search.evidence(i), targets);
    if (!evidence.ok()) return Within(fmt::format("search.evidence[{}].", i), evidence.status());
    settings.evidence.push_back(*std::move(evidence));
  }
  return settings;
}

void ToProto(const Waypoint& waypoint, v1::Waypoint* out) {
  ToProto(waypoint.position, out->mutable_position());
  out->set_time(waypoint.time);
}

void ToProto(const Hunt& hunt, const v1::TickRequest& request, v1::TickResponse* out) {
  for (const SeekerOrder& order : hunt.orders) ToProto(order, request, out->add_seekers());
  for (const SearchMap& map : hunt.maps) ToProto(map, request, out->add_search_maps());
}

std::string NameOf(v1::Tactic tactic) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Tactic_Name(tactic), "TACTIC_"));
}

}  // namespace skulk
