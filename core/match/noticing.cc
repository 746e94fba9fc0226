#include "core/match/noticing.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/match/lighting.h"
#include "core/perception/network.h"

namespace skulk {
namespace {

absl::Status CheckTargets(std::span<const Target> targets) {
  absl::flat_hash_set<std::string_view> ids;
  for (const Target& target : targets) {
    const auto check = [&]() -> absl::Status {
      if (target.id.empty()) return InvalidArgument("id: give one");
      if (ids.contains(target.id)) {
        return InvalidArgument("id: an earlier target is {} too", Quoted(target.id));
      }
      SKULK_RETURN_IF_ERROR(CheckPoint("position", target.position));
      SKULK_RETURN_IF_ERROR(CheckNotNegative("speed", target.speed.value_or(0)));
      return CheckNotNegative("radius", target.radius);
    };
    if (const absl::Status status = check(); !status.ok()) {
      return Within(fmt::format("targets[{}].", ids.size()), status);
    }
    ids.insert(target.id);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Pairing>> PairsOf(const Tick& tick) {
  std::vector<Pairing> pairs = tick.perception.pairs;
  for (uint32_t i = 0; i < tick.observers.size() && tick.perception.pairs.empty(); ++i) {
    const std::string& team = tick.observers[i].team;
    for (uint32_t j = 0; j < tick.targets.size(); ++j) {
      if (team.empty() || team != tick.targets[j].team) pairs.push_back({i, j});
    }
  }
  const int64_t room = RoomForPairs(std::ssize(tick.npcs), std::ssize(tick.observers));
  if (std::ssize(pairs) <= room) return pairs;
  return TooLarge(
      "perception.pairs: there are {}, and beside these NPCs and observers the limit is {}; list "
      "only those that matter",
      pairs.size(), room);
}

// With their cues alone.
absl::StatusOr<std::vector<Notice>> NoticesOf(std::span<const Pairing> pairs, const SightMap& map,
                                              const Tick& tick, const Situation& situation) {
  SKULK_ASSIGN_OR_RETURN(const Lighting lighting, Lighting::Of(map.level(), tick));
  std::vector<double> factors(tick.targets.size());
  std::ranges::transform(tick.targets, factors.begin(),
                         [&](const Target& target) { return lighting.At(target.position); });
  absl::flat_hash_map<Pairing, double> given;
  for (size_t i = 0; i < tick.visibilities.size(); ++i) {
    const auto& [pair, visibility] = tick.visibilities[i];
    if (const absl::Status status = CheckShare("visibility", visibility); !status.ok()) {
      return Within(fmt::format("visibilities[{}].", i), status);
    }
    given[pair] = visibility;
  }

  std::array viewers = {Viewer(map, situation.now, Stance::kStanding),
                        Viewer(map, situation.now, Stance::kCrouching)};
  std::vector<Eyes> all_eyes;
  all_eyes.reserve(viewers.size() * situation.observers.size());
  for (const Observer& observer : situation.observers) {
    for (Viewer& viewer : viewers) all_eyes.emplace_back(viewer, observer);
  }
  std::vector<Notice> notices;
  notices.reserve(pairs.size());
  for (const Pairing pair : pairs) {
    const Target& target = tick.targets[pair.target];
    Eyes& eyes = all_eyes[viewers.size() * pair.observer + static_cast<size_t>(target.stance)];
    Notice notice = {pair, eyes.Locate(target.position, tick.perception.attention.max_distance)};
    if (const auto found = given.find(pair); found != given.end())
      notice.given_visibility = found->second;
    notice.cues.sight = factors[pair.target] * (notice.given_visibility
                                                    ? *notice.given_visibility
                                                    : eyes.SightOf(target.position, target.radius));
    notices.push_back(notice);
  }
  return notices;
}

// Its awareness, unrounded, from what it was. A seeker that does not notice gradually has no use
// for the network: it takes a glance, divided by the sight, and no time at all if that is whole.
double Weigh(Notice& notice, double rate, double before, double seconds, const Tick& tick) {
  const std::optional<Seeker>& seeker = tick.observers[notice.pair.observer].seeker;
  Attention attention = tick.perception.attention;
  if (seeker && !seeker->notices_gradually) {
    rate = notice.cues.sight;
    attention.least_rate = 0;
    attention.gain = 1 / kGlanceSeconds;
    if (rate == 1) before = 1;
  }
  notice.rate = rate;
  notice.is_rising = rate > attention.least_rate;
  return attention.AwarenessAfter(seconds, before, rate);
}

}  // namespace

absl::StatusOr<std::vector<Notice>> Perceive(const SightMap& map, const Tick& tick,
                                             const Situation& situation, const MatchMemory& before,
                                             MatchMemory& memory) {
  SKULK_RETURN_IF_ERROR(Within("perception.", Validate(tick.perception.attention)));
  if (tick.targets.empty()) return std::vector<Notice>();
  SKULK_RETURN_IF_ERROR(CheckTargets(tick.targets));
  SKULK_ASSIGN_OR_RETURN(const std::vector<Pairing> pairs, PairsOf(tick));
  SKULK_ASSIGN_OR_RETURN(std::vector<Notice> notices, NoticesOf(pairs, map, tick, situation));
  std::vector<Cues> cues(notices.size());
  std::ranges::transform(notices, cues.begin(), &Notice::cues);
  const Network& network = tick.perception.network ? *tick.perception.network : Network::Default();
  const std::vector<double> rates = network.RatesOf(cues);

  const double seconds = tick.time - before.time.value_or(tick.time);
  std::vector<uint64_t> entries;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const uint64_t key =
        Awareness::KeyOf(tick.observers[pairs[i].observer].KeyAt(pairs[i].observer),
                         Fingerprint(tick.targets[pairs[i].target].id));
    const uint64_t entry = Awareness::EntryOf(
        key, Weigh(notices[i], rates[i], before.awareness.Of(key), seconds, tick));
    notices[i].awareness = Awareness::ValueIn(entry);
    entries.push_back(entry);
  }
  memory.awareness = Awareness(std::move(entries));
  return notices;
}

}  // namespace skulk
