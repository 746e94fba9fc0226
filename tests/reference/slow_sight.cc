#include "tests/reference/slow_sight.h"

#include <array>

#include "core/geometry/predicates.h"

namespace skulk::reference {
namespace {

// A line from the eye, turned by a hair to the left (+1) or the right (-1).
struct TurnedLine {
  Segment line;
  int hair;

  bool IsLeftOf(const Segment& direction) const {
    const int turn = Turn(direction, line);
    const bool is_along = Dot(direction.Direction(), line.Direction()) > 0;
    return turn != 0 ? turn > 0 : is_along == (hair > 0);
  }

  bool StartsIn(std::span<const Segment> convex) const {
    return std::ranges::all_of(convex, [&](const Segment& edge) {
      const int side = Side(edge, line.from);
      return side > 0 || (side == 0 && IsLeftOf(edge));
    });
  }

  bool StartsIn(const Mesh& mesh, uint32_t triangle) const {
    const uint32_t edge = 3 * triangle;
    return StartsIn(std::array{mesh.Edge(edge), mesh.Edge(edge + 1), mesh.Edge(edge + 2)});
  }

  // From its left to its right, before the line ends.
  bool Crosses(const Segment& edge) const {
    return Side(edge, line.from) > 0 && Side(edge, line.to) < 0 &&
           IsLeftOf({line.from, edge.from}) && !IsLeftOf({line.from, edge.to});
  }

  bool IsInCone(const Observer& observer) const {
    if (observer.SeesAllRound()) return true;
    const bool past_right = IsLeftOf(observer.RightEdge());
    const bool before_left = !IsLeftOf(observer.LeftEdge());
    return Turn(observer.RightEdge(), observer.LeftEdge()) >= 0 ? past_right && before_left
                                                                : past_right || before_left;
  }
};

bool Stops(const TemporaryBarrier& barrier, Stance stance, const TurnedLine& turned) {
  const bool is_cover = stance == Stance::kCrouching && barrier.Is(kLowCover);
  if (!is_cover && !barrier.Is(kWall | kSightOnly)) return false;
  if (turned.StartsIn(barrier.sides()) && !barrier.Is(kSightOnly)) {
    return !is_cover || !barrier.Surrounds(turned.line.from);
  }
  return std::ranges::any_of(barrier.sides(), [&](const Segment& side) {
    return turned.Crosses(side.Reversed()) || (barrier.Is(kSightOnly) && turned.Crosses(side));
  });
}

bool IsFree(const Scene& scene, Stance stance, const TurnedLine& turned) {
  for (const TemporaryBarrier& barrier : scene.temporary()) {
    if (Stops(barrier, stance, turned)) return false;
  }
  const Mesh& mesh = scene.level().mesh();
  bool starts_in_open = false;
  bool starts_in_cover = false;
  bool touches_bare_floor = false;
  for (uint32_t triangle = 0; triangle < mesh.TriangleCount(); ++triangle) {
    if (!scene.IsOpen(triangle)) continue;
    const bool is_cover = stance == Stance::kCrouching && (scene.KindsOn(triangle) & kLowCover);
    if (turned.StartsIn(mesh, triangle)) (is_cover ? starts_in_cover : starts_in_open) = true;
    touches_bare_floor |= !is_cover && mesh.Contains(triangle, turned.line.from);
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      if (scene.StopsSight(edge, stance) && turned.Crosses(mesh.Edge(edge))) return false;
    }
  }
  return starts_in_open || (starts_in_cover && !touches_bare_floor);
}

double DistanceToBoundary(const Observer& observer, std::span<const BoundaryPiece> boundary,
                          Point point) {
  double least = kInfinity;
  for (const auto& [kind, ends, wall] : boundary) {
    if (kind != BoundaryPiece::Kind::kArc) {
      least = std::min(least, std::sqrt(SquaredDistance(ends, point)));
      continue;
    }
    least = std::min({least, Distance(ends.from, point), Distance(ends.to, point)});
    const Point ray = point - observer.position;
    if (Cross(ends.from - observer.position, ray) > 0 &&
        Cross(ray, ends.to - observer.position) > 0 &&
        Dot(ray, ends.from + ends.to - observer.position * 2) > 0) {
      least = std::min(least, std::abs(Length(ray) - observer.cone.range));
    }
  }
  return least;
}

}  // namespace

bool SlowSees(const Scene& scene, Stance stance, const Observer& observer, Point target) {
  if (!IsWithinRange(observer.position, target, observer.cone.range)) return false;
  return std::ranges::any_of(std::initializer_list<int>{1, -1}, [&](int hair) {
    const TurnedLine turned = {{observer.position, target}, hair};
    return turned.IsInCone(observer) && IsFree(scene, stance, turned);
  });
}

SlowExposure::SlowExposure(const SightMap& map, const Scene& scene, Stance stance,
                           std::span<const Observer> observers)
    : scene_(scene), stance_(stance), observers_(observers) {
  Viewer viewer(map, scene, stance);
  for (const Observer& observer : observers)
    boundaries_.push_back(View(viewer, observer).Boundary());
}

bool SlowExposure::Hides(Point point, double radius) const {
  for (size_t i = 0; i < observers_.size(); ++i) {
    if (point == observers_[i].position ||
        (radius > 0 && DistanceToBoundary(observers_[i], boundaries_[i], point) <= radius) ||
        SlowSees(scene_, stance_, observers_[i], point)) {
      return false;
    }
  }
  return true;
}

int Winding(std::span<const Point> ring, Point point) {
  int winding = 0;
  for (size_t i = 0; i < ring.size(); ++i) {
    const Segment edge = {ring[i], ring[(i + 1) % ring.size()]};
    if (edge.from.y <= point.y && edge.to.y > point.y && Side(edge, point) > 0) ++winding;
    if (edge.from.y > point.y && edge.to.y <= point.y && Side(edge, point) < 0) --winding;
  }
  return winding;
}

bool Covers(const Polygon& polygon, Point point) {
  return Winding(polygon.outline, point) != 0 &&
         std::ranges::all_of(polygon.holes,
                             [&](const Ring& hole) { return Winding(hole, point) == 0; });
}

bool Covers(std::span<const Polygon> polygons, Point point) {
  return std::ranges::any_of(polygons, [&](const Polygon& each) { return Covers(each, point); });
}

}  // namespace skulk::reference
