#include "core/seeking/decision.h"

#include <deque>

#include "core/base/status.h"
#include "core/seeking/exploring.h"
#include "core/seeking/gaze.h"
#include "core/seeking/pursuit.h"
#include "core/seeking/spacing.h"

namespace skulk {
namespace {

class Decision {
 public:
  Decision(const Briefing& briefing, const BriefedSeeker& seeker, const Beat& beat)
      : briefing_(briefing), seeker_(seeker), beat_(beat) {}

  // As if no other seeker had a body. It may be changed until Finish.
  SeekerMove& ChooseWay() {
    for (const Squad::Lead& lead : squad_.leads()) {
      const bool is_sought = !lead.target || seeker_.SightingOf(*lead.target) != nullptr;
      if (is_sought && briefing_.time - lead.scent->last_time <= traits_.give_up_seconds) {
        leads_.push_back(&lead);
      }
    }
    const std::optional<double> last_lead_time = std::exchange(memory_.lead_time, std::nullopt);
    if (const std::optional<uint32_t> target = ChooseTarget()) {
      Pursue(*target);
    } else if (!leads_.empty()) {
      Track(last_lead_time);
    } else {
      if (last_lead_time) memory_.goal.reset();
      move_.gave_up = last_lead_time && briefing_.time - *last_lead_time > traits_.give_up_seconds;
      Explore();
    }
    if (!traits_.leash.Holds(seeker_.footing)) GoTo(traits_.leash.centre);
    if (move_.way.empty()) move_.way = {seeker_.footing};
    travel_.reset();
    return move_;
  }

  SeekerMove Finish() {
    move_.heading = TurnedTowards(seeker_.eye.heading, WantedHeading(),
                                  traits_.turn_rate * briefing_.step_seconds);
    return move_;
  }

 private:
  const Travel& travel() {
    if (!travel_) {
      travel_.emplace(terrain_, squad_.sketch(), briefing_.walker, traits_.leash, seeker_.footing);
    }
    return *travel_;
  }

  Observer EyeAt(Point place) const {
    return {place, seeker_.eye.heading, seeker_.eye.cone, {}, traits_.speed, traits_.turn_rate};
  }

  void GoTo(Point goal) {
    Effort effort(briefing_.work_budget);
    move_.goal = goal;
    move_.way = travel().StepTowards(goal, reach_, effort);
  }

  bool Senses(uint32_t target) const {
    const Sighting* sighting = seeker_.SightingOf(target);
    return sighting != nullptr && sighting->is_sensed;
  }

  // The nearest in sight that no teammate is after. It joins a chase only with nothing to track.
  std::optional<uint32_t> ChooseTarget() const {
    std::optional<std::tuple<int64_t, double, uint32_t>> best;
    for (const uint32_t target : squad_.in_sight()) {
      // Were it to leave one whom only it sees, the team would lose that one again at once.
      const bool is_needed = Senses(target) && std::ranges::count(team_.watched, target) == 0;
      const int64_t pursuers = is_needed ? 0 : std::ranges::count(team_.pursued, target);
      if (seeker_.SightingOf(target) == nullptr || (pursuers > 0 && !leads_.empty())) continue;
      const std::tuple rank = {
          pursuers, Distance(seeker_.footing, briefing_.targets[target].position), target};
      best = std::min(best.value_or(rank), rank);
    }
    return best ? std::optional(std::get<2>(*best)) : std::nullopt;
  }

  // Until their bodies touch.
  void Pursue(uint32_t index) {
    const BriefedTarget& target = briefing_.targets[index];
    move_ = {.state = SeekerState::kPursuing, .goal = target.position, .target = index};
    team_.pursued.push_back(index);
    if (Senses(index)) team_.watched.push_back(index);
    memory_ = {.lead_time = briefing_.time};
    const Point from = seeker_.footing;
    // One who passes right through it has no bearing to speak of.
    if (Distance(from, target.position) >= target.radius / 2) watched_ = target.position;
    if (std::optional<Polyline> way = WayToTouch(index, seeker_, team_.members, briefing_)) {
      move_.way = *std::move(way);
    } else {
      memory_.goal = target.position;
      GoTo(target.position);
    }
  }

  void Track(std::optional<double> last_lead_time) {
    move_.state = SeekerState::kTracking;
    const Squad::Lead& newest = *std::ranges::max(
        leads_, {}, [](const Squad::Lead* lead) { return lead->scent->last_time; });
    memory_.lead_time = newest.scent->last_time;
    if (memory_.lead_time != last_lead_time) memory_.goal.reset();
    if (traits_.tactic == Tactic::kLastKnown) {
      move_.target = newest.target;
      Wander(newest.scent->last_place.centre);
      return;
    }
    if (KeepsToDetour(newest.scent->last_place.centre)) {
      move_.target = newest.target;
      return;
    }
    std::vector<float> weights(squad_.sketch().size());
    for (const Squad::Lead* lead : leads_) {
      std::ranges::transform(weights, lead->belief.shares(), weights.begin(), std::plus());
    }
    const uint32_t goal = traits_.tactic == Tactic::kSweep ? Sweep(weights) : Highest(weights);
    memory_.goal = terrain_.FootholdOf(goal);
    GoTo(*memory_.goal);
    const auto nearness = [&](const Squad::Lead* lead) {
      double sum = 0;
      for (uint32_t parcel = 0; parcel < weights.size(); ++parcel) {
        sum += lead->belief.shares()[parcel] /
               (parcels_.grid().cell_size + Distance(parcels_[parcel].centre, *memory_.goal));
      }
      return sum;
    };
    move_.target =
        (leads_.size() == 1 ? leads_[0] : std::ranges::max(leads_, {}, nearness))->target;
  }

  // The way round glass or a fence may lead out of sight of the target. Stepping back for another
  // look would only begin the same pursuit again.
  bool KeepsToDetour(Point last_seen) {
    if (memory_.goal != last_seen || Sees(viewer_, seeker_.eye, last_seen)) return false;
    GoTo(last_seen);
    if (move_.way[0] == seeker_.footing) return false;
    WatchIfInLine(last_seen);
    return true;
  }

  uint32_t Sweep(std::span<const float> weights) {
    // So that it moves on from where a look clears little or nothing.
    constexpr float kWorthOfSecondLook = 0.15F;
    weights_.assign(squad_.Trust().begin(), squad_.Trust().end());
    for (uint32_t parcel = 0; parcel < weights.size(); ++parcel) {
      weights_[parcel] *= weights[parcel] * (squad_.IsSwept(parcel) ? kWorthOfSecondLook : 1);
    }
    std::optional<uint32_t> vantage = KeptVantage();
    if (!vantage) {
      vantage = BestVantage({weights_, EyeAt(seeker_.footing), memory_.goal, team_.claims},
                            travel(), viewer_);
    }
    team_.claims.push_back({terrain_.FootholdOf(*vantage), seeker_.eye.cone.range});
    return *vantage;
  }

  // However short ticks are, it thinks again only once a glance, or it would waver between equals.
  std::optional<uint32_t> KeptVantage() {
    const auto glance_at = [](double time) { return std::floor(time / kGlanceSeconds + 1e-6); };
    const double last_time = briefing_.time - briefing_.seconds_since_last;
    if (!memory_.goal || *memory_.goal == seeker_.footing ||
        briefing_.step_seconds >= kGlanceSeconds ||
        glance_at(briefing_.time) != glance_at(last_time)) {
      return std::nullopt;
    }
    const uint32_t parcel = travel().NearestTo(*memory_.goal);
    if (terrain_.FootholdOf(parcel) != *memory_.goal) return std::nullopt;
    return parcel;
  }

  uint32_t Highest(std::span<const float> weights) {
    const auto rank = [&](uint32_t parcel) {
      return std::pair(weights[parcel] > 0 && travel().Reaches(parcel), weights[parcel]);
    };
    const uint32_t highest =
        std::ranges::max(std::views::iota(0U, squad_.sketch().size()), {}, rank);
    WatchIfInLine(parcels_[highest].centre);
    return highest;
  }

  void WatchIfInLine(Point place) {
    if (Sees(viewer_, {seeker_.footing, 0, {.range = seeker_.eye.cone.range}}, place))
      watched_ = place;
  }

  // To `first`, and from there to one random place after another.
  void Wander(Point first) {
    GoTo(memory_.goal.value_or(first));
    if (move_.way[0] == seeker_.footing) {
      GoTo(terrain_.FootholdOf(RandomParcel(seeker_, briefing_, travel())));
    }
    memory_.goal = move_.goal;
  }

  // Once all that it can reach has been looked at, it begins again.
  void Explore() {
    move_.state = SeekerState::kExploring;
    std::optional<uint32_t> goal = NearestUnswept(seeker_, beat_, travel());
    if (!goal) {
      squad_.BeginRound([&](uint32_t parcel) { return travel().Reaches(parcel); });
      goal = NearestUnswept(seeker_, beat_, travel());
    }
    memory_.goal.reset();
    if (!goal) return;
    memory_.goal = parcels_[*goal].centre;
    GoTo(terrain_.FootholdOf(*goal));
    team_.claims.push_back({*memory_.goal, seeker_.eye.cone.range});
    // It can get no nearer, whether or not it has seen the place.
    if (move_.way[0] == seeker_.footing) squad_.MarkSwept(*goal);
    WatchIfInLine(*memory_.goal);
  }

  double WantedHeading() {
    const Point there = move_.way[0];
    if (move_.state != SeekerState::kPursuing) WatchWhatItSenses();
    if (watched_ && *watched_ != there) {
      return HeadingToFollow(seeker_.eye, DegreesOf(*watched_ - there), briefing_.step_seconds);
    }
    if (!weights_.empty() && !seeker_.eye.SeesAllRound()) {
      if (const auto best = BestHeading(EyeAt(there), weights_, squad_.sketch(), viewer_))
        return *best;
    }
    if (move_.way.size() > 1) return DegreesOf(move_.way[1] - there);
    return there == seeker_.footing ? seeker_.eye.heading : DegreesOf(there - seeker_.footing);
  }

  // Or it would turn away from someone whom it was about to notice.
  void WatchWhatItSenses() {
    double most = -1;
    for (const Sighting& sighting : seeker_.sightings) {
      if (!sighting.is_sensed || sighting.awareness <= most ||
          std::ranges::count(squad_.in_sight(), sighting.target) > 0) {
        continue;
      }
      most = sighting.awareness;
      watched_ = briefing_.targets[sighting.target].position;
    }
  }

  const Briefing& briefing_;
  const BriefedSeeker& seeker_;
  const Beat& beat_;
  const Terrain& terrain_ = beat_.terrain;
  Squad& squad_ = beat_.squad;
  TeamPlan& team_ = beat_.team;
  SeekerMemory& memory_ = beat_.memory;
  const Seeker& traits_ = *seeker_.traits;
  const Parcels& parcels_ = terrain_.parcels();
  const double reach_ = traits_.speed * briefing_.step_seconds;
  Viewer viewer_{briefing_.map, briefing_.scene, Stance::kStanding};
  std::optional<Travel> travel_;
  std::vector<const Squad::Lead*> leads_;  // Those that it has not given up.
  SeekerMove move_;
  // What it wants to look at: one point, or else parcels.
  std::optional<Point> watched_;
  std::vector<float> weights_;
};

}  // namespace

absl::StatusOr<std::vector<SeekerMove>> Decide(const Briefing& briefing,
                                               std::span<const Beat> beats,
                                               const Context& context) {
  std::deque<Decision> decisions;
  std::vector<SeekerMove*> chosen;
  for (size_t i = 0; i < beats.size(); ++i) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    chosen.push_back(&decisions.emplace_back(briefing, briefing.seekers[i], beats[i]).ChooseWay());
  }
  KeepApart(briefing, chosen);
  std::vector<SeekerMove> moves;
  moves.reserve(beats.size());
  for (Decision& decision : decisions) moves.push_back(decision.Finish());
  return moves;
}

}  // namespace skulk
