#include "server/matches/rerun.h"

#include <absl/container/flat_hash_set.h>

#include "server/convert/match.h"
#include "server/matches/match.h"
#include "server/matches/mismatch.h"
#include "server/matches/tally.h"
#include "server/matches/token.h"

namespace skulk {
namespace {

// Each is held until the end, whatever the cache lets go of.
constexpr size_t kMostModels = 64;
constexpr size_t kMostPlaybooks = 8;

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
  SKULK_RETURN_IF_ERROR(Within("known_patrol.", Validate(patrol)));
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
    patrol.emplace(KnownPatrolOf(given, *playbooks_.at(given.analysis_id())));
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
  if (!token.ok()) result.warnings.push_back(MemoryReset(token));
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
