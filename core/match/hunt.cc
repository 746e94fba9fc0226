#include "core/match/hunt.h"

#include <set>

#include "core/match/footing.h"
#include "core/match/lighting.h"
#include "core/seeking/limits.h"
#include "core/seeking/search.h"

namespace skulk {
namespace {

absl::Status Validate(const Evidence& evidence) {
  SKULK_RETURN_IF_ERROR(CheckPoint("position", evidence.place.centre));
  SKULK_RETURN_IF_ERROR(CheckNotNegative("radius", evidence.place.radius));
  return CheckShare("confidence", evidence.confidence);
}

absl::Status CheckSearch(const Tick& tick) {
  const int64_t seekers = tick.SeekerCount();
  if (seekers > kMaxSeekers) {
    return TooLarge("observers: {} are seekers; the limit is {}", seekers, kMaxSeekers);
  }
  SKULK_RETURN_IF_ERROR(CheckPositive("search.cell_size", tick.search.cell_size.value_or(1)));
  for (size_t i = 0; i < tick.search.evidence.size(); ++i) {
    if (const absl::Status status = Validate(tick.search.evidence[i]); !status.ok()) {
      return Within(fmt::format("search.evidence[{}].", i), status);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<BriefedSeeker> BriefingOf(uint32_t index, const Seeker& traits, const Tick& tick,
                                         const Situation& situation, Walker& walker) {
  SKULK_RETURN_IF_ERROR(Within("seeker.", Validate(traits)));
  const TickObserver& observer = tick.observers[index];
  const Observer& eye = situation.observers[index];
  SKULK_ASSIGN_OR_RETURN(const Point footing,
                         Placed(eye.position, traits.radius, situation, walker));
  BriefedSeeker seeker = {
      .key = observer.KeyAt(index), .traits = &traits, .eye = eye, .footing = footing};
  if (!observer.team.empty()) seeker.team = Fingerprint(observer.team);
  return seeker;
}

Waypoints WaypointsOf(const Polyline& way, Point from, double speed, const Tick& tick) {
  if (way.size() == 1 && way[0] == from) return {};
  Waypoints waypoints = {{way[0], tick.time + tick.step_seconds}};
  for (size_t i = 1; i < std::min(way.size(), kMostWaypoints); ++i) {
    waypoints.push_back({way[i], waypoints.back().time + Distance(way[i - 1], way[i]) / speed});
  }
  return waypoints;
}

void Foretell(const SeekerMove& move, const BriefedSeeker& seeker, const TickObserver& given,
              double seconds, Observer& next) {
  next.pace = given.pace.value_or(seeker.traits->speed);
  if (given.next) return;
  next.position = move.way[0];
  next.heading = move.heading;
  next.velocity = (next.position - seeker.footing) / seconds;
  next.turn_rate = 0;
}

}  // namespace

absl::StatusOr<Hunt> MoveSeekers(const SightMap& map, const Tick& tick,
                                 std::span<const Notice> notices, const MatchMemory& before,
                                 const TerrainSource& terrains, const Context& context,
                                 Situation& situation) {
  SKULK_RETURN_IF_ERROR(CheckSearch(tick));
  const std::array<const Scene*, 2> scenes = {&situation.next, &situation.now};
  const bool do_doors_move = situation.now.switches_on() != situation.next.switches_on();
  Walker walker({scenes.data(), do_doors_move ? scenes.size() : 1});
  Briefing briefing = {
      .map = map,
      .scene = situation.now,
      .walker = walker,
      .time = tick.time,
      .seconds_since_last = tick.time - before.time.value_or(tick.time),
      .step_seconds = tick.step_seconds,
      .network = tick.perception.network ? *tick.perception.network : Network::Default(),
      .attention = tick.perception.attention,
      .settings = tick.search,
      .work_budget = tick.work_budget,
      .bytes_of_memory =
          SpareTokenBytes(std::ssize(tick.npcs), std::ssize(tick.observers), std::ssize(notices))};
  Hunt hunt;
  std::vector<size_t> orders;  // Of each seeker.
  for (uint32_t i = 0; i < tick.observers.size(); ++i) {
    const std::optional<Seeker>& traits = tick.observers[i].seeker;
    if (!traits) continue;
    absl::StatusOr<BriefedSeeker> seeker = BriefingOf(i, *traits, tick, situation, walker);
    hunt.orders.push_back({.observer = i, .fault = seeker.status()});
    if (!seeker.ok()) continue;
    for (const Notice& notice : notices) {
      if (notice.pair.observer != i) continue;
      seeker->sightings.push_back({notice.pair.target, notice.given_visibility.value_or(1),
                                   notice.is_rising, notice.awareness});
    }
    orders.push_back(hunt.orders.size() - 1);
    briefing.seekers.push_back(*std::move(seeker));
  }
  if (orders.empty()) return hunt;

  for (const Target& target : tick.targets) {
    briefing.targets.push_back(
        {Fingerprint(target.id), target.position, target.radius, target.stance, target.speed});
  }
  SKULK_ASSIGN_OR_RETURN(const Lighting lighting, Lighting::Of(map.level(), tick));
  if (!lighting.IsEven()) briefing.light = [&](Point point) { return lighting.At(point); };
  SKULK_ASSIGN_OR_RETURN(SearchResult result, Search(briefing, before.search, terrains, context));
  situation.memory.search = std::move(result.memory);
  hunt.maps = std::move(result.maps);
  for (SearchMap& each : hunt.maps) {
    for (uint32_t& seeker : each.seekers) seeker = hunt.orders[orders[seeker]].observer;
  }
  for (size_t i = 0; i < orders.size(); ++i) {
    const BriefedSeeker& seeker = briefing.seekers[i];
    SeekerOrder& order = hunt.orders[orders[i]];
    order.move = std::move(result.moves[i]);
    order.waypoints = WaypointsOf(order.move.way, seeker.footing, seeker.traits->speed, tick);
    if (seeker.footing != seeker.eye.position) order.nudged_to = seeker.footing;
    Foretell(order.move, seeker, tick.observers[order.observer], tick.step_seconds,
             situation.next_observers[order.observer]);
  }
  return hunt;
}

absl::StatusOr<std::vector<TerrainKey>> TerrainsFor(const Level& level, const Tick& tick) {
  SKULK_RETURN_IF_ERROR(CheckSearch(tick));
  const double cell_size = tick.search.cell_size.value_or(DefaultSearchCellSize(level));
  SKULK_RETURN_IF_ERROR(Within("search.", Parcels::GridOver(level, cell_size).status()));
  std::set<TerrainKey> keys;
  for (size_t i = 0; i < tick.observers.size(); ++i) {
    const std::optional<Seeker>& seeker = tick.observers[i].seeker;
    if (!seeker) continue;
    SKULK_RETURN_IF_ERROR(Within(fmt::format("observers[{}].seeker.", i), Validate(*seeker)));
    for (const double times : {1, 2, 4}) keys.insert({times * cell_size, seeker->radius});
  }
  return std::vector(keys.begin(), keys.end());
}

}  // namespace skulk
