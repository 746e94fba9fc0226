#include "core/sight/view.h"

#include <array>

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

// Of two segments that span a sector, each with the eye on its left: whether `edge` is the nearer
// throughout. Nothing if they cross.
std::optional<bool> IsNearer(const Segment& edge, const Segment& wall) {
  const int from = Side(wall, edge.from);
  const int to = Side(wall, edge.to);
  if (from * to >= 0) return from + to > 0;
  const int wall_from = Side(edge, wall.from);
  const int wall_to = Side(edge, wall.to);
  if (wall_from * wall_to >= 0) return wall_from + wall_to < 0;
  return std::nullopt;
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
  if (!observer.SeesAllRound()) KeepArc(observer.RightEdge(), observer.LeftEdge());
  for (const TemporaryBarrier& barrier : viewer.scene().temporary()) {
    Occlude(barrier, viewer.stance());
  }
}

void View::KeepArc(const Segment& right, const Segment& left) {
  SplitAt(right);
  SplitAt(left);
  std::erase_if(sectors_,
                [&](const Sector& sector) { return !IsInArc(right, left, sector.right); });
}

void View::Occlude(const TemporaryBarrier& barrier, Stance stance) {
  if (!barrier.Is(kWall | kSightOnly | (stance == Stance::kCrouching ? kLowCover : 0))) return;
  const std::span<const Segment> sides = barrier.sides();
  if (!barrier.HoldsOrTouches(eye_)) {
    for (const Segment& side : sides) Occlude(side.Reversed());
  } else if (barrier.Is(kSightOnly)) {
    for (const Segment& side : sides) Occlude(side);
  } else if (barrier.Surrounds(eye_)) {
    if (barrier.Is(kWall)) sectors_.clear();
  } else if (barrier.HasArea()) {
    // From its outline, only the directions that lead away are left.
    const auto arriving = std::ranges::find_if(
        sides, [&](const Segment& side) { return Side(side, eye_) == 0 && side.from != eye_; });
    const auto leaving = std::ranges::find_if(
        sides, [&](const Segment& side) { return Side(side, eye_) == 0 && side.to != eye_; });
    KeepArc({eye_, arriving->from}, {eye_, leaving->to});
  }
}

void View::Occlude(const Segment& edge) {
  if (sectors_.empty() || Side(edge, eye_) <= 0) return;
  const Segment right = {eye_, edge.from};
  const Segment left = {eye_, edge.to};
  SplitAt(right);
  SplitAt(left);
  // Backwards, so that a sector which is split does not shift those still to come.
  const auto first_from = [&](const Segment& direction) -> size_t {
    return std::ranges::lower_bound(sectors_, direction, AngleIsLess, &Sector::right) -
           sectors_.begin();
  };
  if (AngleIsLess(right, left)) {
    for (size_t first = first_from(right), i = first_from(left); i-- > first;) Occlude(i, edge);
    return;
  }
  const size_t end = first_from(left);
  for (size_t first = first_from(right), i = sectors_.size(); i-- > first;) Occlude(i, edge);
  for (size_t i = end; i-- > 0;) Occlude(i, edge);
  // The last sector may have been split past +x.
  std::ranges::rotate(sectors_, std::ranges::min_element(sectors_, AngleIsLess, &Sector::right));
}

void View::Occlude(size_t index, const Segment& edge) {
  const Sector sector = sectors_[index];
  const auto up_to_edge = [&](const Segment& right, const Segment& left) {
    return Sector{right, left, edge, {Hit(eye_, right, edge), Hit(eye_, left, edge.Reversed())}};
  };
  std::optional<bool> is_nearer = IsNearer(edge, sector.wall);
  if (!is_nearer) {
    const bool is_nearer_on_right = Side(sector.wall, edge.from) > 0;
    const Point crossing = Hit(edge.from, edge, sector.wall);
    const Segment ray = {eye_, crossing};
    const bool follows_right = Turn(sector.right, ray) > 0;
    const bool precedes_left = Turn(ray, sector.left) > 0;
    if (follows_right && precedes_left) {
      std::array halves = {up_to_edge(sector.right, ray), up_to_edge(ray, sector.left)};
      Sector& kept = halves[is_nearer_on_right ? 1 : 0];
      kept.wall = sector.wall;
      kept.seen = sector.seen;
      halves[0].seen.to = halves[1].seen.from = crossing;
      sectors_[index] = halves[0];
      sectors_.insert(sectors_.begin() + index + 1, halves[1]);
      return;
    }
    is_nearer = follows_right == is_nearer_on_right;
  }
  if (*is_nearer) sectors_[index] = up_to_edge(sector.right, sector.left);
}

void View::SplitAt(const Segment& direction) {
  if (sectors_.empty()) return;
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

std::vector<BoundaryPiece> FlattenedBoundary(const View& view, double tolerance) {
  using Kind = BoundaryPiece::Kind;
  const double widest = 2 * std::acos(1 - tolerance);
  std::vector<BoundaryPiece> flat;
  for (const BoundaryPiece& piece : view.Boundary()) {
    if (piece.kind != Kind::kArc) {
      flat.push_back(piece);
      continue;
    }
    const Point start = piece.ends.from - view.eye();
    const double angle = std::abs(AngleBetween(start, piece.ends.to - view.eye()));
    const int chords = static_cast<int>(std::ceil(angle / widest));
    Point from = piece.ends.from;
    for (int i = 1; i < chords; ++i) {
      const double turned = angle * i / chords;
      const Point to =
          view.eye() + start * std::cos(turned) + Point{-start.y, start.x} * std::sin(turned);
      flat.push_back({Kind::kArc, {from, to}});
      from = to;
    }
    flat.push_back({Kind::kArc, {from, piece.ends.to}});
  }
  return flat;
}

bool Sees(Viewer& viewer, const Observer& observer, Point target) {
  if (!viewer.scene().temporary().empty()) return View(viewer, observer).Contains(target);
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
