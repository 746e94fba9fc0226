#include "core/match/errands.h"

#include <bit>

#include "core/hiding/cover.h"

namespace skulk {
namespace {

// Doors and observers move, so a way is planned again this often.
constexpr double kSecondsOfRoute = 0.5;

uint32_t TagOf(Point goal) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Point)>>(goal);
  return static_cast<uint32_t>(Fingerprint({bytes.data(), bytes.size()}) >> 32);
}

void Remember(std::span<const Point> way, Route& route) {
  const size_t count = std::min(way.size() - 1, Route::kMostPoints);
  route.is_whole &= count == way.size() - 1;
  route.points.assign(way.begin() + 1, way.begin() + 1 + count);
}

}  // namespace

Polyline ErrandPlanner::WayTo(Point goal, const Exposure& exposure, double time,
                              std::optional<Route>& route) {
  const Confines fixed = {hider.confines->leash, hider.confines->fences};
  Polyline way = {hider.position};
  if (route && route->goal_tag == TagOf(goal) && time < route->until &&
      (route->is_whole || route->points.size() == Route::kMostPoints)) {
    for (const Point point : route->points) {
      const Segment leg = {way.back(), point};
      if (!fixed.Allows(leg) || !walker.Allows(leg, hider.radius)) break;
      way.push_back(point);
    }
    if (way.size() == 1 + route->points.size()) return way;
  }
  const Point end = Nudged(goal, hider.radius, situation, walker).value_or(goal);
  // The plain way must not go short of effort because the hidden one took it all.
  Effort share = effort.Share(0.25);
  std::optional<Polyline> hidden = HiddenPathTo(end, walker, exposure, hider, share);
  way = hidden ? *std::move(hidden)
               : PathFinder(walker, fixed, hider.position, hider.radius, effort).PathTo(end);
  Remember(way, route.emplace(Route{TagOf(goal), time + kSecondsOfRoute, {}, true}));
  return way;
}

std::optional<Polyline> ErrandPlanner::WayOutOf(std::span<const Fence> trespassed) {
  const double hair = walker.level().Hair();
  std::vector<Segment> exits;
  for (const Fence& fence : trespassed) {
    for (const Segment& edge : fence.edges) {
      const Point offset = LeftNormal(edge) * 2 * hair;
      exits.push_back({edge.from + offset, edge.to + offset});
    }
  }
  const auto is_outside = [&](Point place) {
    effort.Spend(std::ssize(exits) / 8);
    return std::ranges::none_of(trespassed, [&](const Fence& fence) { return fence.Holds(place); });
  };
  return PathFinder(walker, *hider.confines, hider.position, hider.radius, effort)
      .PathToNearest(exits, std::max(hider.radius / 2, 100 * hair), is_outside);
}

std::optional<Polyline> ErrandPlanner::WayApart(uint64_t seed) {
  const Confines& confines = *hider.confines;
  if (!confines.IsCrowded(hider.position)) return std::nullopt;
  const auto overlap_at = [&](Point place) {
    double sum = 0;
    for (const Disc& other : confines.others) {
      sum += std::max(other.radius - Distance(place, other.centre), 0.0);
    }
    return sum;
  };
  const double overlap = overlap_at(hider.position);
  const double length = std::min(hider.reach, 1.25 * overlap + walker.level().Hair());
  std::optional<Polyline> best;
  double least = overlap;
  for (int turn = 0; turn < 360; turn += 15) {
    const Segment move = {
        hider.position,
        hider.position + DirectionOf(static_cast<double>(seed % 360) + turn) * length};
    if (overlap_at(move.to) < least && confines.Allows(move) && walker.Allows(move, hider.radius)) {
      least = overlap_at(move.to);
      best = {move.from, move.to};
    }
  }
  return best;
}

void Advance(Route& route, std::span<const Point> way, std::span<const Point> rest) {
  // A step aside leaves the route as it was.
  if (rest.size() == 1 && rest[0] != way.back()) return;
  const bool was_known_to_its_end = route.is_whole || way.size() > 1 + route.points.size();
  route.is_whole = was_known_to_its_end;
  Remember(rest, route);
}

}  // namespace skulk
