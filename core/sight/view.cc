#include "core/sight/view.h"

#include "core/geometry/discs.h"
#include "core/geometry/predicates.h"

namespace skulk {
namespace {

bool SameDirection(const Segment& a, const Segment& b) {
  return a == b || (Turn(a, b) == 0 && Dot(a.Direction(), b.Direction()) > 0);
}

// Whether `direction` is met on turning left from `right`, before reaching `left`.
bool IsInArc(const Segment& right, const Segment& left, const Segment& direction) {
  const bool from_right = !AngleIsLess(direction, right);
  const bool before_left = AngleIsLess(direction, left);
  return AngleIsLess(right, left) ? from_right && before_left : from_right || before_left;
}

}  // namespace

View::View(Viewer& viewer, const Observer& observer)
    : eye_(observer.position), range_(observer.cone.range) {
  const SightMap& map = viewer.map();
  const std::span<const Wedge> wedges = viewer.Expand(eye_, range_);
  sectors_.reserve(wedges.size() + 2);
  for (const Wedge& wedge : wedges) {
    const Segment right = {eye_, map.PointOf(wedge.right)};
    const Segment left = {eye_, map.PointOf(wedge.left)};
    const Segment wall = map.SideEndingAt(wedge.wall);
    sectors_.push_back(
        {right, left, wall, {Hit(eye_, right, wall), Hit(eye_, left, {wall.to, wall.from})}});
  }
  if (sectors_.empty()) return;
  const auto before_wrap = [first = sectors_.front().right](const Sector& sector) {
    return !AngleIsLess(sector.right, first);
  };
  std::ranges::rotate(sectors_, std::ranges::partition_point(sectors_, before_wrap));
  if (!observer.SeesAllRound()) KeepCone(observer);
}

void View::KeepCone(const Observer& observer) {
  const Segment right = observer.RightEdge();
  const Segment left = observer.LeftEdge();
  SplitAt(right);
  SplitAt(left);
  std::erase_if(sectors_,
                [&](const Sector& sector) { return !IsInArc(right, left, sector.right); });
}

void View::SplitAt(const Segment& direction) {
  Sector& sector = sectors_[SectorAt(direction)];
  if (Turn(sector.right, direction) <= 0 || Turn(direction, sector.left) <= 0) return;
  const Point hit = Hit(eye_, direction, sector.wall);
  const Sector rest = {direction, sector.left, sector.wall, {hit, sector.seen.to}};
  sector.left = direction;
  sector.seen.to = hit;
  sectors_.insert(std::ranges::upper_bound(sectors_, direction, AngleIsLess, &Sector::right), rest);
}

size_t View::SectorAt(const Segment& direction) const {
  const auto after = std::ranges::upper_bound(sectors_, direction, AngleIsLess, &Sector::right);
  return (after == sectors_.begin() ? sectors_.size() : after - sectors_.begin()) - 1;
}

bool View::AnySectorHolds(const Segment& direction, Point point) const {
  if (sectors_.empty()) return false;
  const auto holds = [&](const Sector& sector) {
    return Turn(direction, sector.left) >= 0 && Side(sector.wall, point) >= 0 &&
           Turn(sector.right, direction) >= 0;
  };
  // A point on the ray between two sectors belongs to both.
  const size_t index = SectorAt(direction);
  return holds(sectors_[index]) || holds(sectors_[(index == 0 ? sectors_.size() : index) - 1]);
}

bool View::Contains(Point point) const {
  return IsWithinRange(eye_, point, range_) && AnySectorHolds({eye_, point}, point);
}

bool View::ReachesRangeTowards(Point point) const {
  return AnySectorHolds({eye_, point}, Disc{eye_, range_}.RimTowards(point));
}

double View::Area() const {
  double area = 0;
  for (const Sector& sector : sectors_) area += Disc{eye_, range_}.SweptArea(sector.seen);
  return area;
}

std::vector<BoundaryPiece> View::BoundaryWithin(double range) const {
  using Kind = BoundaryPiece::Kind;
  const Disc disc = {eye_, range};
  const size_t count = sectors_.size();
  const auto follows_gap = [&](size_t i) {
    return !SameDirection(sectors_[(i + count - 1) % count].left, sectors_[i % count].right);
  };
  size_t first = 0;
  while (first < count && !follows_gap(first)) ++first;
  const bool has_gap = first < count;

  std::vector<BoundaryPiece> pieces;
  pieces.reserve(2 * count + 2);
  Point pen = has_gap || count == 0 ? eye_ : disc.Clamp(sectors_.back().seen.to);
  const auto draw = [&](Kind kind, Point to, const Segment& wall = {}) {
    if (to != pen) pieces.push_back({kind, {pen, to}, wall});
    pen = to;
  };
  for (size_t i = first; i < first + count; ++i) {
    const Sector& sector = sectors_[i % count];
    draw(Kind::kRay, disc.Clamp(sector.seen.from));
    if (const std::optional<Segment> inside = disc.Clip(sector.seen)) {
      draw(Kind::kArc, inside->from);
      draw(Kind::kWall, inside->to, sector.wall);
    }
    draw(Kind::kArc, disc.Clamp(sector.seen.to));
    if (has_gap && follows_gap(i + 1)) draw(Kind::kRay, eye_);
  }
  return pieces;
}

bool Sees(Viewer& viewer, const Observer& observer, Point target) {
  if (!IsWithinRange(observer.position, target, observer.cone.range)) return false;
  if (!observer.SeesAllRound()) {
    const Segment direction = {observer.position, target};
    const Segment right = observer.RightEdge();
    const Segment left = observer.LeftEdge();
    // Along the cone's edge a line can be turned by a hair one way only.
    if (Turn(right, direction) == 0 || Turn(left, direction) == 0) {
      return View(viewer, observer).Contains(target);
    }
    if (!IsInArc(right, left, direction)) return false;
  }
  return viewer.HasLineOfSight(observer.position, target);
}

}  // namespace skulk
