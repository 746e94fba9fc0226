#include "core/match/director.h"

#include "core/hiding/cover.h"
#include "core/match/errands.h"
#include "core/match/escape.h"
#include "core/navigation/following.h"

namespace skulk {
namespace {

// An NPC that has had no cause to react for this long must be alarmed anew.
constexpr double kSecondsAlert = 1;

// One thing that an NPC might do.
struct Plan {
  Motive motive = Motive::kNone;
  Point to;
  Waypoints beyond;  // With times from the end of the step.
  std::optional<bool> is_safe;
  std::optional<int> course;
};

}  // namespace

class Director::Decision {
 public:
  Decision(Director& director, const Npc& npc, const Footing& footing, double reach,
           NpcMemory& memory)
      : director_(director),
        tick_(director.tick_),
        npc_(npc),
        footing_(footing),
        memory_(memory),
        hider_{footing.position, npc.radius, reach, memory.course, &footing.confines},
        exposure_(director.lookout_.ExposureTo(footing.known, npc.stance)),
        effort_(tick_.work_budget),
        errands_{hider_, director.situation_, director.walker_, effort_},
        escape_(hider_, tick_.time, memory.route) {}

  absl::StatusOr<NpcMove> Make() {
    const bool is_seen = IsSeenBy(footing_.hostile);
    SKULK_ASSIGN_OR_RETURN(const Plan plan, Choose(is_seen));
    memory_.course = plan.course;
    if (memory_.alarm && !IsAlert(*memory_.alarm)) memory_.alarm.reset();

    NpcMove move{
        .motive = plan.motive, .position = plan.to, .was_cut_short = effort_.WasCutShort()};
    move.ends_hidden = plan.is_safe && footing_.known == footing_.hostile
                           ? *plan.is_safe
                           : director_.lookout_.ExposureTo(footing_.hostile, npc_.stance)
                                 .Hides(plan.to, npc_.radius);
    const bool moves = plan.to != hider_.position;
    move.status = moves ? NpcStatus::kMoving : NpcStatus::kHidden;
    if (!move.ends_hidden) move.status = NpcStatus::kWillBeSeen;
    if (is_seen) move.status = NpcStatus::kSeen;
    if (!moves && plan.beyond.empty()) return move;
    const double end = tick_.time + tick_.step_seconds;
    move.waypoints.push_back({plan.to, end});
    for (const auto& [position, time] : plan.beyond) {
      if (move.waypoints.size() < kMostWaypoints) move.waypoints.push_back({position, end + time});
    }
    return move;
  }

 private:
  Plan Stay() const { return {Motive::kNone, hider_.position}; }

  bool IsSeenBy(const ObserverSet& some) {
    return !director_.present_.To(some, npc_.stance).Hides(hider_.position, npc_.radius);
  }

  absl::StatusOr<Plan> Choose(bool is_seen) {
    if (npc_.strategy == Strategy::kStandStill) return Stay();
    if (std::optional<Plan> back = ReturnToConfines()) return *std::move(back);

    const bool is_watched = is_seen && IsSeenBy(footing_.known);
    if (std::optional<Plan> flight = KeepFleeing(is_watched)) return *std::move(flight);

    // The errand waits while it dodges.
    const bool is_busy = is_watched && escape_.IsUnderWay();
    Plan calm = is_busy ? Stay() : RunErrand();
    SKULK_ASSIGN_OR_RETURN(Plan plan, Hide());
    double seconds = tick_.step_seconds;
    if (plan.is_safe == false) {
      // The thesis's strategies stay until they have been seen.
      const bool looks_ahead =
          npc_.strategy == Strategy::kLookahead || npc_.strategy == Strategy::kOptimal;
      if (looks_ahead || is_watched) {
        const std::optional<Polyline> way = WayToCover();
        if (way) seconds = Length(*way) / npc_.speed;
        // With nowhere to hide, it may as well carry on.
        if (!way && is_busy) calm = RunErrand();
        plan = way ? Follow(*way, Motive::kCover) : calm;
      }
    }
    if (plan.to != calm.to && HasReacted()) {
      const bool dodges = is_watched || plan.motive == Motive::kCover;
      if (!dodges || escape_.Dodge(plan.to, seconds)) return plan;
      return Flee(WayToShelter());
    }
    if (plan.to == calm.to && calm.motive == Motive::kNone) return plan;
    if (calm.motive == Motive::kGoal) AdvanceRoute();
    Plan unchanged = calm;
    if (plan.to != calm.to) unchanged.motive = Motive::kDelay;
    return unchanged;
  }

  // Nothing once the flight is over, or if there is none.
  std::optional<Plan> KeepFleeing(bool is_watched) {
    if (!escape_.IsFlight()) return std::nullopt;
    std::optional<Polyline> way = escape_.WayAhead(director_.walker_);
    const auto is_exposed = [&](Point place) { return !exposure_.Hides(place, npc_.radius); };
    if (!is_watched && !is_exposed(hider_.position)) {
      // A glance away does not stop it, but it does not run on into sight.
      if (!way || is_exposed(PointAlong(*way, hider_.reach))) return std::nullopt;
    } else if (!way && !escape_.IsAtBay()) {
      way = WayToShelter();
      // It has stood long enough, and may find that a dodge works now.
      if (!way && escape_.HasStood()) return std::nullopt;
    }
    HasReacted();
    return Flee(way);
  }

  // With no way that it may take, it stands or goes about its errand.
  Plan Flee(const std::optional<Polyline>& way) {
    if (way && escape_.MayTake(*way)) {
      const Polyline rest = RestOf(*way);
      escape_.Flee(*way, rest);
      return Along(rest, Motive::kCover);
    }
    Plan plan = RunErrand();
    escape_.StandAtBay();
    return plan;
  }

  // Round the bodies of those who have it in sight, to where they could not see it by turning.
  std::optional<Polyline> WayToShelter() {
    Confines confines = footing_.confines;
    Exposure::Outlines outlines;
    const std::vector<Observer>& observers = director_.situation_.next_observers;
    for (size_t i = 0; i < observers.size(); ++i) {
      if (!footing_.known[i]) continue;
      const ObserverSet one = ObserverSet().set(i);
      const Exposure& cone = director_.lookout_.ExposureTo(one, npc_.stance);
      const bool watches = IsSeenBy(one) || !cone.Hides(hider_.position, npc_.radius);
      const Exposure& feared = watches ? director_.AllRound().To(one, npc_.stance) : cone;
      outlines.push_back(feared.outlines().front());
      const std::optional<Seeker>& seeker = tick_.observers[i].seeker;
      const double room = npc_.radius + (seeker ? seeker->radius : npc_.radius);
      if (watches && room > 0) confines.others.push_back({observers[i].position, room});
    }
    Hider hider = hider_;
    hider.confines = &confines;
    return PathToCover(director_.walker_, Exposure(std::move(outlines)), hider, effort_);
  }

  // Cover counts if it is cover on arrival, or the NPC would chase an edge that moves away.
  std::optional<Polyline> WayToCover() {
    Lookout& lookout = director_.lookout_;
    for (const double seconds : {0.2, 0.4, 0.8, 1.6}) {
      if (seconds <= tick_.step_seconds || !lookout.AnyMoves(footing_.known)) continue;
      const Exposure& then = lookout.ExposureAfter(seconds, footing_.known, npc_.stance);
      std::optional<Polyline> way = effort_.Lend(0.25, [&](Effort& part) {
        return PathToCover(director_.walker_, then, hider_, part, npc_.speed * seconds);
      });
      if (way) return way;
    }
    return PathToCover(director_.walker_, exposure_, hider_, effort_);
  }

  std::optional<Plan> ReturnToConfines() {
    std::optional<Polyline> way;
    if (!footing_.trespassed.empty()) way = errands_.WayOutOf(footing_.trespassed);
    const bool is_routed = !way && footing_.is_off_leash;
    if (is_routed) way = errands_.WayTo(npc_.leash.centre, exposure_, tick_.time, memory_.route);
    if (!way) return std::nullopt;
    Plan plan = Follow(*way, Motive::kConfines);
    if (plan.to == hider_.position) return std::nullopt;
    if (is_routed) AdvanceRoute();
    return plan;
  }

  // What it would do if nobody threatened it.
  Plan RunErrand() {
    Plan plan = Stay();
    if (const auto apart = errands_.WayApart(Fingerprint(npc_.id))) {
      plan = Follow(*apart, Motive::kRoom);
    } else if (npc_.goal && !footing_.is_off_leash) {
      plan =
          Follow(errands_.WayTo(*npc_.goal, exposure_, tick_.time, memory_.route), Motive::kGoal);
    } else {
      if (!footing_.is_off_leash) memory_.route.reset();
      return plan;
    }
    const double after_step = std::max(kStrideSeconds - tick_.step_seconds, 0.0) * npc_.speed;
    hider_.errand = Errand{plan.to, PointAlong(rest_, after_step)};
    return plan;
  }

  Polyline RestOf(const Polyline& way) {
    return AfterOneStep(way, director_.walker_, footing_.confines, npc_.radius, hider_.reach);
  }

  Plan Along(const Polyline& rest, Motive motive) const {
    Plan plan = {motive, rest[0]};
    double seconds = 0;
    for (size_t i = 1; i < std::min(rest.size(), kMostWaypoints); ++i) {
      seconds += Distance(rest[i - 1], rest[i]) / npc_.speed;
      plan.beyond.push_back({rest[i], seconds});
    }
    return plan;
  }

  Plan Follow(const Polyline& way, Motive motive) {
    if (motive == Motive::kCover) return Along(RestOf(way), motive);
    way_ = way;
    rest_ = RestOf(way);
    return Along(rest_, motive);
  }

  void AdvanceRoute() {
    if (memory_.route) Advance(*memory_.route, way_, rest_);
  }

  absl::StatusOr<Plan> Hide() {
    if (npc_.strategy == Strategy::kOptimal && director_.patrol_ != nullptr && !hider_.errand) {
      if (auto move = FindOptimalMove(*director_.patrol_, hider_, npc_.speed, tick_.step_seconds,
                                      exposure_, director_.walker_, effort_)) {
        return Plan{Motive::kKnownPatrol, move->to, std::move(move->beyond), true};
      }
    }
    const Strategy strategy = IsReactive(npc_.strategy) ? npc_.strategy : Strategy::kLookahead;
    SKULK_ASSIGN_OR_RETURN(const Outlook outlook,
                           director_.lookout_.OutlookFor(
                               {strategy, npc_.speed, npc_.radius, npc_.stance, footing_.known}));
    const Move move = director_.mover_.Choose(outlook, strategy, hider_, npc_.centering);
    Plan plan = {Motive::kStrategy, move.to, {}, move.is_safe, move.course};
    if (move.to == hider_.position) plan.motive = Motive::kNone;
    if (!move.aim) return plan;
    const double stride = std::max(kStrideSeconds, tick_.step_seconds);
    if (*move.aim != move.to) plan.beyond.push_back({*move.aim, stride - tick_.step_seconds});
    if (const auto further = director_.mover_.StrideAfter(outlook, hider_, move)) {
      plan.beyond.push_back({*further, 2 * stride - tick_.step_seconds});
    }
    return plan;
  }

  bool IsAlert(const Alarm& alarm) const {
    return tick_.time - alarm.last <= std::max(kSecondsAlert, 1.5 * tick_.step_seconds);
  }

  // To be called when it has cause to.
  bool HasReacted() {
    if (npc_.reaction_delay == 0) return true;
    const bool is_alert = memory_.alarm && IsAlert(*memory_.alarm);
    const double since = is_alert ? memory_.alarm->since : tick_.time;
    memory_.alarm = {since, tick_.time};
    return tick_.time - since >= npc_.reaction_delay * (1 - 1e-9);
  }

  Director& director_;
  const Tick& tick_;
  const Npc& npc_;
  const Footing& footing_;
  NpcMemory& memory_;
  Hider hider_;
  const Exposure& exposure_;  // To those that it knows of, at the next step.
  Effort effort_;
  ErrandPlanner errands_;
  Escape escape_;
  // The way of its errand, and what a step would leave of that.
  Polyline way_;
  Polyline rest_;
};

Director::Director(const SightMap& map, const Tick& tick, const Situation& situation,
                   TableShelf& tables, const KnownPatrol* patrol)
    : map_(map),
      tick_(tick),
      situation_(situation),
      patrol_(patrol),
      lookout_(map, {situation.now, situation.next, situation.next_observers, tick.step_seconds},
               tables),
      present_(map, situation.now, situation.observers),
      walker_(lookout_.scenes()) {}

ExposureCache& Director::AllRound() {
  if (all_round_) return *all_round_;
  std::vector<Observer> observers = situation_.next_observers;
  for (Observer& observer : observers) observer.cone.field_of_view = 360;
  return all_round_.emplace(map_, situation_.next, std::move(observers));
}

absl::StatusOr<NpcMove> Director::Direct(const Npc& npc, const Footing& footing,
                                         NpcMemory& memory) {
  if (std::exchange(last_speed_, npc.speed) != npc.speed) {
    last_reach_ = TidyProduct(npc.speed, tick_.step_seconds);
  }
  return Decision(*this, npc, footing, last_reach_, memory).Make();
}

}  // namespace skulk
