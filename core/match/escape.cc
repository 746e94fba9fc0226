#include "core/match/escape.h"

#include "core/navigation/following.h"

namespace skulk {
namespace {

constexpr double kSecondsOfGrace = 0.3;  // By which a dodge may be late.
constexpr double kSecondsOfResolve = 0.5;
constexpr double kSecondsAtBay = 1;

}  // namespace

Escape::Escape(const Hider& hider, double time, std::optional<Route>& route)
    : hider_(hider), time_(time), route_(route) {
  if (!route || route->goal_tag >= kLeastTagOfGoal) return;
  before_ = *std::move(route);
  route.reset();
}

bool Escape::Dodge(Point step, double seconds) {
  const bool goes_on = before_.goal_tag == kTagOfDodge;
  if (goes_on && (time_ > before_.until || TurnsBack(step))) return false;
  route_ = {
      kTagOfDodge, goes_on ? before_.until : time_ + seconds + kSecondsOfGrace, {hider_.position}};
  return true;
}

std::optional<Polyline> Escape::WayAhead(Walker& walker) const {
  if (!IsFlight()) return std::nullopt;
  Polyline way =
      LegalPartOf(hider_.position, before_.points, walker, *hider_.confines, hider_.radius);
  if (Length(way) <= hider_.reach) return std::nullopt;
  return way;
}

bool Escape::MayTake(std::span<const Point> way) const {
  return way.size() > 1 && (!IsFlight() || time_ >= before_.until || !TurnsBack(way[1]));
}

void Escape::Flee(std::span<const Point> way, std::span<const Point> rest) {
  const bool goes_on = IsFlight() && !HasStood() && !TurnsBack(way[1]);
  Route& route =
      route_.emplace(Route{kTagOfFlight, goes_on ? before_.until : time_ + kSecondsOfResolve});
  const std::span<const Point> ahead = rest.subspan(1);
  route.points.assign(ahead.begin(), ahead.begin() + std::min(ahead.size(), Route::kMostPoints));
  // With nothing left, a point a little further on still tells which way it was going.
  if (ahead.empty()) route.points = {rest[0] + (rest[0] - way[0]) / 2};
}

void Escape::StandAtBay() {
  route_ = {kTagOfFlight, IsAtBay() ? before_.until : time_ + kSecondsAtBay};
}

bool Escape::TurnsBack(Point towards) const {
  if (before_.points.empty()) return false;
  const Point onwards = before_.points[0] - hider_.position;
  return Dot(towards - hider_.position, IsFlight() ? onwards : Point() - onwards) < 0;
}

}  // namespace skulk
