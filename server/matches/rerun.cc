#include "server/matches/rerun.h"

#include <absl/container/flat_hash_set.h>
#include <google/protobuf/text_format.h>

#include "server/convert/match.h"
#include "server/convert/shapes.h"
#include "server/matches/token.h"

namespace skulk {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using Mismatch = std::optional<v1::ReplayDifference>;

// Each is held until the end, whatever the cache lets go of.
constexpr size_t kMostModels = 64;
constexpr size_t kMostPlaybooks = 8;

// Some engines write JSON with six decimals.
bool AreClose(double one, double other) {
  return std::abs(one - other) <= 1e-6 + 1e-12 * std::abs(one);
}

Mismatch Unless(bool is_same, const std::string& recorded, const std::string& replayed) {
  if (is_same) return std::nullopt;
  v1::ReplayDifference difference;
  difference.set_recorded(recorded);
  difference.set_replayed(replayed);
  return difference;
}

// One of a message's values. The index is -1 unless the field is repeated.
struct Value {
  bool IsAbsent() const {
    return index < 0 && field->has_presence() && !Fields().HasField(of, field);
  }
  const google::protobuf::Reflection& Fields() const { return *of.GetReflection(); }

  const Message& Inner() const {
    return index < 0 ? Fields().GetMessage(of, field)
                     : Fields().GetRepeatedMessage(of, field, index);
  }

  std::optional<double> Number() const {
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
      return index < 0 ? Fields().GetDouble(of, field)
                       : Fields().GetRepeatedDouble(of, field, index);
    }
    if (field->cpp_type() != FieldDescriptor::CPPTYPE_FLOAT) return std::nullopt;
    return index < 0 ? Fields().GetFloat(of, field) : Fields().GetRepeatedFloat(of, field, index);
  }

  std::optional<Point> Place() const {
    if (field->message_type() != v1::Point::descriptor()) return std::nullopt;
    return FromProto(static_cast<const v1::Point&>(Inner()));
  }

  std::optional<std::string> String() const {
    if (field->cpp_type() != FieldDescriptor::CPPTYPE_STRING) return std::nullopt;
    return index < 0 ? Fields().GetString(of, field) : Fields().GetRepeatedString(of, field, index);
  }

  // For people.
  std::string Text() const {
    if (IsAbsent()) return "none";
    if (const auto place = Place()) return fmt::format("({:.10g}, {:.10g})", place->x, place->y);
    if (const auto number = Number()) return fmt::format("{:.10g}", *number);
    if (const auto string = String()) return Quoted(*string);
    std::string text;
    google::protobuf::TextFormat::PrintFieldValueToString(of, field, index, &text);
    return text;
  }

  const Message& of;
  const FieldDescriptor* field;
  int index;
};

Mismatch FirstMismatch(const Message& recorded, const Message& replayed);

Mismatch Compare(const Value& recorded, const Value& replayed) {
  if (recorded.IsAbsent() != replayed.IsAbsent()) {
    return Unless(false, recorded.Text(), replayed.Text());
  }
  if (const auto place = recorded.Place()) {
    const Point other = replayed.Place().value_or(Point());
    if (AreClose(other.x, place->x) && AreClose(other.y, place->y)) return std::nullopt;
  } else if (const auto number = recorded.Number()) {
    if (AreClose(replayed.Number().value_or(0), *number)) return std::nullopt;
  } else if (recorded.field->message_type() != nullptr) {
    Mismatch inner = FirstMismatch(recorded.Inner(), replayed.Inner());
    if (inner) inner->set_field("." + inner->field());
    return inner;
  }
  const bool is_same = recorded.Text() == replayed.Text() && recorded.String() == replayed.String();
  return Unless(is_same, recorded.Text(), replayed.Text());
}

Mismatch CompareField(const Message& recorded, const Message& replayed,
                      const FieldDescriptor* field) {
  if (!field->is_repeated()) return Compare({recorded, field, -1}, {replayed, field, -1});
  const int before = recorded.GetReflection()->FieldSize(recorded, field);
  const int now = replayed.GetReflection()->FieldSize(replayed, field);
  Mismatch found = Unless(before == now, fmt::format("{} of them", before), std::to_string(now));
  for (int i = 0; !found && i < now; ++i) {
    found = Compare({recorded, field, i}, {replayed, field, i});
    if (found) found->set_field(fmt::format("[{}]{}", i, found->field()));
  }
  return found;
}

// In the order of the fields.
Mismatch FirstMismatch(const Message& recorded, const Message& replayed) {
  if (recorded.SerializeAsString() == replayed.SerializeAsString()) return std::nullopt;
  for (int i = 0; i < recorded.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = recorded.GetDescriptor()->field(i);
    if (Mismatch found = CompareField(recorded, replayed, field)) {
      found->set_field(field->name() + found->field());
      return found;
    }
  }
  return std::nullopt;
}

// One for each move that differs or, if none does, the first in the rest of the answer.
void FindDifferences(const v1::TickResponse& replayed, const std::vector<Agent>& agents,
                     RerunTick& played) {
  const v1::TickResponse& recorded = played.recorded.response();
  Mismatch any = FirstMismatch(recorded, replayed);
  if (!any) return;
  const auto add = [&](int agent, v1::ReplayDifference difference) {
    difference.set_tick(replayed.tick());
    difference.set_time(played.tick.time);
    played.differences.push_back({agent, std::move(difference)});
  };
  const auto compare = [&](const char* list, const auto& before, const auto& now, auto agent_at) {
    for (int i = 0; i < std::min(before.size(), now.size()); ++i) {
      Mismatch found = FirstMismatch(before[i], now[i]);
      if (!found) continue;
      found->set_field(fmt::format("{}[{}].{}", list, i, found->field()));
      found->set_agent(agents[agent_at(i)].name);
      add(agent_at(i), *std::move(found));
    }
  };
  compare("moves", recorded.moves(), replayed.moves(), [&](int i) { return played.npcs[i]; });
  compare("seekers", recorded.seekers(), replayed.seekers(),
          [&](int i) { return played.observers[played.result.hunt.orders[i].observer]; });
  if (!played.differences.empty()) return;
  for (int i = 0; i < replayed.notices_size(); ++i) {
    if (!any->field().starts_with(fmt::format("notices[{}]", i))) continue;
    any->set_agent(agents[played.observers[played.result.notices[i].pair.observer]].name);
  }
  add(-1, *std::move(any));
}

class Tally {
 public:
  explicit Tally(const std::vector<Agent>& agents) : agents_(agents) {}

  void Add(const RerunTick& played, const v1::TickResponse& response) {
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

  v1::ReplayResult Finish() {
    result_.set_same(result_.differing_ticks() == 0);
    return std::move(result_);
  }

 private:
  // What it points to is in the result.
  struct Account {
    v1::AgentSummary* summary = nullptr;
    v1::NpcSummary* npc = nullptr;
    v1::SeekerSummary* seeker = nullptr;
    Point last_step;
    bool was_seen = false;
  };

  template <typename Move>
  void AddMove(int agent, Point from, const Move& move) {
    Account& account = accounts_[agent];
    v1::AgentSummary& summary = *account.summary;
    if (summary.ticks() == 0) summary.set_id(agents_[agent].name);
    if (summary.error().empty()) summary.set_error(move.error());
    if (move.has_nudged_to()) from = FromProto(move.nudged_to());
    const Point step = move.has_position() ? FromProto(move.position()) - from : Point();
    const Point last = std::exchange(account.last_step, step);
    summary.set_ticks(summary.ticks() + 1);
    summary.set_distance(summary.distance() + Length(step));
    summary.set_reversals(summary.reversals() +
                          (Dot(step, last) < -0.5 * Length(step) * Length(last)));
    summary.set_nudged(summary.nudged() + move.has_nudged_to());
    summary.set_invalid(summary.invalid() + !move.has_position());
  }

  void AddNpc(int agent, Point from, const v1::NpcMove& move) {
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

  void AddSeeker(int agent, Point from, const v1::SeekerMove& move) {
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

  const std::vector<Agent>& agents_;
  std::vector<Account> accounts_;
  v1::ReplayResult result_;
};

// As the server answered it, which is without the maps unless they were asked for.
v1::TickResponse ResponseOf(TickResult& result, const v1::TickRequest& request) {
  std::vector<SearchMap> maps;
  if (!request.search().with_maps()) maps.swap(result.hunt.maps);
  v1::TickResponse response;
  ToProto(result, request, &response);
  if (!request.search().with_maps()) maps.swap(result.hunt.maps);
  return response;
}

}  // namespace

absl::Status Rerun::Add(const v1::RecordedTick& recorded, const Context& context) {
  bytes_ += std::ssize(ticks_.emplace_back(recorded.SerializeAsString()));
  if (std::ssize(ticks_) > kMaxReplayedTicks || bytes_ > kMaxReplayedBytes) {
    return TooLarge("ticks: they are past the limit of {} ticks or {} MiB; replay the first {}",
                    kMaxReplayedTicks, kMaxReplayedBytes >> 20, ticks_.size() - 1);
  }
  const std::string field = fmt::format("ticks[{}].", ticks_.size() - 1);
  if (!recorded.has_request()) return InvalidArgument("{}request: give one", field);
  if (!recorded.has_response()) return InvalidArgument("{}response: give one", field);
  return Within(field + "request.", Fetch(recorded.request(), context));
}

absl::Status Rerun::Fetch(const v1::TickRequest& request, const Context& context) {
  if (const std::string& id = request.perception().model_id(); !networks_.contains(id)) {
    const absl::StatusOr<SharedNetwork> network = models_.Open(id);
    SKULK_RETURN_IF_ERROR(Within("perception.model_id: ", network.status()));
    networks_[id] = *network;
    if (networks_.size() > kMostModels) {
      return TooLarge("perception.model_id: a replay may name {} models", kMostModels);
    }
  }
  if (!request.has_known_patrol()) return absl::OkStatus();
  const v1::KnownPatrol& patrol = request.known_patrol();
  SKULK_RETURN_IF_ERROR(CheckLength("known_patrol.analysis_id", patrol.analysis_id()));
  SKULK_RETURN_IF_ERROR(CheckNotNegative("known_patrol.time", patrol.time()));
  SKULK_RETURN_IF_ERROR(CheckNotNegative("known_patrol.tolerance", patrol.tolerance()));
  if (playbooks_.contains(patrol.analysis_id())) return absl::OkStatus();
  if (playbooks_.size() == kMostPlaybooks) {
    return TooLarge("known_patrol.analysis_id: a replay may name {} analyses", kMostPlaybooks);
  }
  const auto playbook = workshop_.PlaybookOf(level_, patrol.analysis_id(), context);
  SKULK_RETURN_IF_ERROR(Within("known_patrol.analysis_id: ", playbook.status()));
  playbooks_[patrol.analysis_id()] = *playbook;
  return absl::OkStatus();
}

absl::StatusOr<TickResult> Rerun::Play(const v1::TickRequest& request, Tick& tick,
                                       MatchMemory& memory, const Context& context) {
  tick.perception.network = networks_.at(request.perception().model_id());
  std::optional<KnownPatrol> patrol;
  if (request.has_known_patrol()) {
    const v1::KnownPatrol& given = request.known_patrol();
    const CachedPlaybook& cached = *playbooks_.at(given.analysis_id());
    patrol.emplace(cached.analysis.plan, cached.playbook, given.time());
    if (given.has_tolerance()) patrol->tolerance = given.tolerance();
  }
  absl::Status token;
  if (!request.token().empty()) {
    const auto resumed = ReadToken(request.token(), {level_->id, request.match_id()});
    token = resumed.status();
    if (resumed.ok()) memory = *resumed;
  }
  SKULK_ASSIGN_OR_RETURN(TickResult result,
                         PlayTick(level_->sight, tick, memory, patrol ? &*patrol : nullptr,
                                  workshop_.TablesOf(level_, context),
                                  workshop_.TerrainsOf(level_, context), context));
  if (!token.ok()) {
    result.warnings.push_back(
        {TickWarning::Code::kMemoryReset,
         fmt::format("token: {}, so the match is begun anew", MessageOf(token))});
  }
  return result;
}

template <typename Given>
std::vector<int> Rerun::Enrol(Agent::Role role, const char* list, const std::vector<Given>& given) {
  std::vector<int> numbers;
  absl::flat_hash_set<int> taken;
  const auto number_of = [&](std::string key, const std::string& name) {
    const auto [entry, is_new] = numbers_.try_emplace({role, std::move(key)}, agents_.size());
    if (is_new) agents_.push_back({role, name});
    return entry->second;
  };
  for (size_t i = 0; i < given.size(); ++i) {
    const std::string& id = given[i].id;
    int number = id.empty() || std::ssize(id) > kMaxNameBytes ? -1 : number_of("id " + id, id);
    if (number < 0 || !taken.insert(number).second) {
      const std::string place = fmt::format("{}[{}]", list, i);
      number = number_of(place, place);
    }
    numbers.push_back(number);
  }
  return numbers;
}

absl::StatusOr<v1::ReplayResult> Rerun::Run(const Watcher& watch, const Context& context) {
  if (ticks_.empty()) return InvalidArgument("ticks: there are none to replay");
  Tally tally(agents_);
  MatchMemory memory;
  v1::RecordedTick recorded;
  for (size_t i = 0; i < ticks_.size(); ++i) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    recorded.ParseFromString(std::exchange(ticks_[i], {}));
    recorded.mutable_response()->clear_token();
    recorded.mutable_response()->clear_skipped_ticks();
    if (i > 0) recorded.mutable_request()->clear_token();

    const std::string field = fmt::format("ticks[{}].request.", i);
    absl::StatusOr<Tick> tick = FromProto(recorded.request());
    SKULK_RETURN_IF_ERROR(Within(field, tick.status()));
    if (watch) tick->search.wants_maps = true;
    absl::StatusOr<TickResult> result = Play(recorded.request(), *tick, memory, context);
    SKULK_RETURN_IF_ERROR(Within(field, result.status()));

    RerunTick played = {recorded,
                        *tick,
                        memory,
                        *result,
                        Enrol(Agent::Role::kNpc, "npcs", tick->npcs),
                        Enrol(Agent::Role::kObserver, "observers", tick->observers),
                        Enrol(Agent::Role::kTarget, "targets", tick->targets)};
    if (std::ssize(agents_) > kMaxReplayedAgents) {
      return TooLarge("ticks: they name more than the limit of {} NPCs, observers and targets",
                      kMaxReplayedAgents);
    }
    const v1::TickResponse response = ResponseOf(*result, recorded.request());
    FindDifferences(response, agents_, played);
    tally.Add(played, response);
    if (watch) SKULK_RETURN_IF_ERROR(watch(played));
    memory = std::move(result->memory);
    context.report_progress(static_cast<double>(i + 1) / static_cast<double>(ticks_.size()));
  }
  return tally.Finish();
}

}  // namespace skulk
