#include "core/match/errands.h"

#include <bit>

#include "core/hiding/cover.h"
#include "core/match/escape.h"
#include "core/navigation/corridor.h"
#include "core/navigation/following.h"

namespace skulk {
namespace {

// Doors and observers move, so a way is planned again this often.
constexpr double kSecondsOfRoute = 0.5;

uint32_t TagOf(Point goal) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Point)>>(goal);
  const auto tag = static_cast<uint32_t>(Fingerprint({bytes.data(), bytes.size()}) >> 32);
  return std::max(tag, kLeastTagOfGoal);
}

void Remember(std::span<const Point> way, Route& route) {
  const size_t count = std::min(way.size() - 1, Route::kMostPoints);
  route.is_whole &= count == way.size() - 1;
  route.points.assign(way.begin() + 1, way.begin() + 1 + count);
}

}  // namespace

Polyline ErrandPlanner::WayTo(Point goal, const Exposure& exposure, double time,
                              std::optional<Route>& route) {
  if (route && route->goal_tag == TagOf(goal) && time < route->until &&
      (route->is_whole || route->points.size() == Route::kMostPoints)) {
    Polyline kept =
        LegalPartOf(hider.position, route->points, walker, *hider.confines, hider.radius);
    if (kept.size() == 1 + route->points.size()) return kept;
  }
  Route& planned = route.emplace(Route{TagOf(goal), time + kSecondsOfRoute, {}, true});
  const Point attainable = Attainable(goal);
  Polyline way = Plan(attainable, exposure, planned);
  if (way.back() != attainable && !effort.WasCutShort()) {
    const double nearest = Distance(way.back(), goal);
    way = effort.Lend(0.3, [&](Effort& part) { return WayNearest(goal, nearest, part); })
              .value_or(way);
  }
  Remember(way, planned);
  return way;
}

// Mending one flaw can cause another, so it goes round a few times.
Point ErrandPlanner::Attainable(Point goal) {
  const auto& [leash, fences, others] = *hider.confines;
  const Level& level = walker.level();
  const double hair = 2 * level.Hair();
  for (int round = 0; round < 3; ++round) {
    goal = Disc{leash.centre, std::max(leash.radius - hair, leash.radius / 2)}.Clamp(goal);
    for (const Fence& fence : fences) {
      if (!fence.Holds(goal)) continue;
      std::pair<double, Point> nearest = {kInfinity, goal};
      for (const Segment& edge : fence.edges) {
        const Point outside = NearestPoint(edge, goal) + LeftNormal(edge) * hair;
        if (Distance(outside, goal) < nearest.first && walker.Fits(outside, 0)) {
          nearest = {Distance(outside, goal), outside};
        }
      }
      goal = nearest.second;
    }
    for (const Disc& other : others) {
      if (!other.Holds(goal) || other.centre == hider.position) continue;
      goal = Disc{other.centre, other.radius + hair}.RimTowards(hider.position);
    }
    if (walker.Fits(goal, hider.radius)) continue;
    const auto is_walkable = [&](uint32_t triangle) { return walker.IsWalkable(triangle); };
    goal = level.locator().Nearest(goal, is_walkable).value_or(goal);
    goal = Nudged(goal, hider.radius, situation, walker).value_or(goal);
  }
  return goal;
}

Polyline ErrandPlanner::Plan(Point goal, const Exposure& exposure, Route& route) {
  if (!exposure.outlines().empty()) {
    std::optional<Polyline> hidden = effort.Lend(
        0.15, [&](Effort& part) { return HiddenPathTo(goal, walker, exposure, hider, part); });
    if (hidden) return *std::move(hidden);
  }
  bool ran_out = false;
  Polyline way = effort.Lend(0.2, [&](Effort& part) {
    Polyline found = ShortestWayTo(goal, part);
    ran_out = part.IsSpent();
    return found;
  });
  if (way.back() == goal || !ran_out) return way;
  effort.NoteCutShort();
  const Polyline stages = effort.Lend(0.85, [&](Effort& part) {
    return StagesTowards(goal, hider.position, hider.radius, walker, *hider.confines, part);
  });
  for (size_t count = stages.size(); count > 0; count /= 2) {
    const Point stage = stages[count - 1];
    Polyline staged = effort.Lend(0.5, [&](Effort& part) { return ShortestWayTo(stage, part); });
    if (staged.back() != stage) continue;
    route.is_whole = stage == goal;
    return staged;
  }
  return way;
}

// It lies along something that is in the way.
std::optional<Polyline> ErrandPlanner::WayNearest(Point goal, double nearest, Effort& part) {
  const Mesh& mesh = walker.level().mesh();
  const double hair = 2 * walker.level().Hair();
  const Disc leash = {hider.confines->leash.centre, hider.confines->leash.radius - hair};
  Polyline places;
  const auto add_beside = [&](const Segment& side, double clearance) {
    const Point offset = LeftNormal(side) * (clearance + hair);
    const Segment line = {side.from + offset, side.to + offset};
    if (SquaredDistance(line, goal) >= nearest * nearest) return;
    const std::optional<Segment> part_on_leash = leash.radius < kInfinity ? leash.Clip(line) : line;
    if (!part_on_leash) return;
    std::optional<Point> place = NearestPoint(*part_on_leash, goal);
    if (!walker.Fits(*place, hider.radius)) place = Nudged(*place, hider.radius, situation, walker);
    part.Spend(walker.LastCost());
    if (place && Distance(*place, goal) < nearest - hair) places.push_back(*place);
  };
  part.Spend(mesh.EdgeCount() / 32);
  for (uint32_t edge = 0; edge < mesh.EdgeCount() && !part.IsSpent(); ++edge) {
    if (walker.IsWalkable(Mesh::TriangleOf(edge)) && walker.StopsMovement(edge)) {
      add_beside(mesh.Edge(edge), hider.radius);
    }
  }
  for (const TemporaryBarrier& barrier : walker.temporary()) {
    if (!barrier.Is(kStopsMovement)) continue;
    for (const Segment& side : barrier.sides()) add_beside(side.Reversed(), hider.radius);
  }
  for (const Fence& fence : hider.confines->fences) {
    for (const Segment& edge : fence.edges) add_beside(edge, fence.clearance);
  }
  std::ranges::stable_sort(places, {}, [&](Point place) { return SquaredLength(place - goal); });
  PathFinder finder(walker, *hider.confines, hider.position, hider.radius, part);
  for (const Point place : places) {
    if (std::optional<Polyline> way = finder.PathWithin(place, kInfinity)) return way;
  }
  return std::nullopt;
}

Polyline ErrandPlanner::ShortestWayTo(Point goal, Effort& part) {
  return PathFinder(walker, *hider.confines, hider.position, hider.radius, part).PathTo(goal);
}

std::optional<Polyline> ErrandPlanner::WayOutOf(std::span<const Fence> regions) {
  const double hair = walker.level().Hair();
  std::vector<Segment> exits;
  for (const Fence& fence : regions) {
    for (const Segment& edge : fence.edges) {
      const Point offset = LeftNormal(edge) * 2 * hair;
      exits.push_back({edge.from + offset, edge.to + offset});
    }
  }
  const auto is_outside = [&](Point place) {
    effort.Spend(std::ssize(exits) / 8);
    return std::ranges::none_of(regions, [&](const Fence& fence) { return fence.Holds(place); });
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
  if (rest.size() > 1 || rest[0] == way.back()) Remember(rest, route);
}

}  // namespace skulk
