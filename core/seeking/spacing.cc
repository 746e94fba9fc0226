#include "core/seeking/spacing.h"

namespace skulk {
namespace {

class Traffic {
 public:
  Traffic(const Briefing& briefing, std::span<SeekerMove* const> moves)
      : briefing_(briefing), seekers_(briefing.seekers) {
    for (size_t i = 0; i < moves.size(); ++i) {
      places_.push_back(seekers_[i].footing);
      const Point wish = moves[i]->way[0] - seekers_[i].footing;
      wishes_.push_back(Length(wish) > briefing.map.level().Hair() ? wish : Point());
    }
  }

  // Each in turn, so that it knows where those before it will be.
  void Settle(size_t mover, SeekerMove& move) {
    const Point from = places_[mover];
    std::optional<Point> end = wishes_[mover] == Point() ? from : StepRound(mover, move);
    if (end == from) end = StepApart(mover).value_or(from);
    if (end) move.way = {*end};
    places_[mover] = move.way[0];
  }

 private:
  Disc RoomOf(size_t other, size_t mover) const {
    const double mine = seekers_[mover].traits->radius;
    return {places_[other], mine + seekers_[other].traits->radius};
  }

  // The first whose room the move enters, or goes further into.
  std::optional<size_t> InTheWay(size_t mover, Point to) const {
    for (size_t other = 0; other < places_.size(); ++other) {
      const auto [centre, radius] = RoomOf(other, mover);
      const double nearest = SquaredDistance(Segment{places_[mover], to}, centre);
      if (other != mover && nearest < radius * radius &&
          nearest < SquaredLength(places_[mover] - centre)) {
        return other;
      }
    }
    return std::nullopt;
  }

  bool IsOpen(size_t mover, Point to) const {
    const Seeker& traits = *seekers_[mover].traits;
    const Point from = places_[mover];
    return !InTheWay(mover, to) && (traits.leash.Holds(to) || !traits.leash.Holds(from)) &&
           briefing_.walker.Allows({from, to}, traits.radius);
  }

  // Out of any room that it is in.
  std::optional<Point> StepApart(size_t mover) const {
    const Point from = places_[mover];
    const double reach = seekers_[mover].traits->speed * briefing_.step_seconds;
    for (size_t other = 0; other < places_.size(); ++other) {
      const auto [centre, radius] = RoomOf(other, mover);
      const double depth = radius - Distance(from, centre);
      if (other == mover || depth <= 0) continue;
      const double away =
          from == centre ? seekers_[mover].eye.heading + 90 : DegreesOf(from - centre);
      const double length = std::min(reach, depth + briefing_.map.level().Hair());
      for (const int turn : {0, 45, -45, 90, -90, 135, -135, 180}) {
        const Point to = from + DirectionOf(away + turn) * length;
        if (IsOpen(mover, to)) return to;
      }
    }
    return std::nullopt;
  }

  // Nothing if it keeps to its way.
  std::optional<Point> StepRound(size_t mover, const SeekerMove& move) const {
    const std::optional<size_t> other = InTheWay(mover, move.way[0]);
    if (!other) return std::nullopt;
    const Point from = places_[mover];
    if (wishes_[*other] == Point() && RoomOf(*other, mover).Holds(move.way.back())) {
      // It does not circle one who has taken its place, but only edges nearer to its goal.
      const Point goal = move.goal.value_or(move.way.back());
      for (const double share : {1.0, 0.25}) {
        const std::optional<Point> to = Sidestep(mover, *other, share);
        if (to && Distance(*to, goal) < Distance(from, goal)) return to;
      }
      return from;
    }
    if (const std::optional<Point> to = Sidestep(mover, *other, 1)) return to;
    const bool follows = Dot(wishes_[mover], wishes_[*other]) > 0 && IsAhead(*other, mover);
    return follows || MakesWay(*other, mover) ? std::optional(from) : std::nullopt;
  }

  // Only on the side that it leans to already, or it would waver between the two.
  std::optional<Point> Sidestep(size_t mover, size_t blocker, double share) const {
    const Point from = places_[mover];
    const int side = Cross(wishes_[mover], places_[blocker] - from) >= 0 ? -1 : 1;
    for (const int turn : {15, 30, 45, 60, 75, 90}) {
      const Point to = from + Rotated(wishes_[mover], DirectionOf(side * turn)) * share;
      if (IsOpen(mover, to)) return to;
    }
    return std::nullopt;
  }

  // Whether it has moved clear in this tick or, if its turn is still to come, can.
  bool MakesWay(size_t one, size_t waiting) const {
    if (wishes_[one] == Point()) return false;
    if (one < waiting) {
      const Point was = seekers_[one].footing;
      const bool pushes =
          RoomOf(one, waiting).Holds(places_[waiting]) &&
          Distance(places_[one], places_[waiting]) < Distance(was, places_[waiting]);
      return places_[one] != was && !pushes;
    }
    return IsOpen(one, places_[one] + wishes_[one]) || Sidestep(one, waiting, 1);
  }

  // Never true of each of two, so they cannot wait for each other.
  bool IsAhead(size_t one, size_t other) const {
    const double lead =
        Dot(seekers_[one].footing - seekers_[other].footing, wishes_[one] + wishes_[other]);
    return lead > 0 || (lead == 0 && one < other);
  }

  const Briefing& briefing_;
  std::span<const BriefedSeeker> seekers_;
  Polyline places_;
  std::vector<Point> wishes_;  // The step that each would take alone.
};

}  // namespace

void KeepApart(const Briefing& briefing, std::span<SeekerMove* const> moves) {
  Traffic traffic(briefing, moves);
  for (size_t i = 0; i < moves.size(); ++i) {
    if (briefing.seekers[i].traits->radius > 0) traffic.Settle(i, *moves[i]);
  }
}

}  // namespace skulk
