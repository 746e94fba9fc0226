#include "core/sight/viewer.h"

namespace skulk {
namespace {

constexpr size_t kInitialCapacity = 256;

// A ray from the eye through a corner.
struct Ray {
  uint32_t corner;
  Point direction;
};

}  // namespace

Viewer::Viewer(const SightMap& map, const Scene& scene, Stance stance)
    : map_(map),
      scene_(scene),
      stance_(stance),
      doubt_(2 * kCrossError * map.level().bounds().Width() * map.level().bounds().Height() +
             kUnderflow),
      windows_(kInitialCapacity),
      wedges_(kInitialCapacity) {}

void Viewer::FindSeeds(Point eye) {
  seeds_.clear();
  is_surrounded_ = false;
  if (!map_.level().bounds().Contains(eye)) return;
  const auto [triangle, is_interior] = map_.level().locator().Find(eye);
  if (!is_interior) {
    FindSeedsOnEdge(eye);
  } else if (scene_.IsOpen(triangle)) {
    is_surrounded_ = true;
    uint32_t side = map_.CellOf(triangle);
    do {
      seeds_.push_back(side);
      side = map_.corners()[side].next;
    } while (side != seeds_.front());
  }
}

void Viewer::FindSeedsOnEdge(Point eye) {
  // Beside low cover an observer looks at it; only from on top of it does it look out.
  const Locator::Triangles touching = map_.level().locator().Touching(eye);
  Kinds shut = kWall | (stance_ == Stance::kCrouching ? kLowCover : 0);
  const auto is_shut = [&](uint32_t triangle) { return (scene_.KindsOn(triangle) & shut) != 0; };
  if (std::ranges::all_of(touching, is_shut)) shut = kWall;

  for (const uint32_t triangle : touching) {
    if (is_shut(triangle)) continue;
    uint32_t side = map_.CellOf(triangle);
    do {
      if (Side(map_.SideEndingAt(side), eye) > 0) seeds_.push_back(side);
      side = map_.corners()[side].next;
    } while (side != map_.CellOf(triangle));
  }
  is_surrounded_ = std::ranges::none_of(touching, is_shut);
  std::ranges::sort(seeds_, [&](uint32_t a, uint32_t b) {
    return AngleIsLess({eye, map_.corners()[a].point}, {eye, map_.corners()[b].point});
  });
  seeds_.erase(std::ranges::unique(seeds_).begin(), seeds_.end());
}

inline bool Viewer::IsPassable(const SightMap::Corner& side) const {
  return side.beyond != kNone && (side.gate == kNone || !scene_.StopsSight(side.gate, stance_));
}

template <bool kHasRange>
std::span<const Wedge> Viewer::ExpandSeeds(Point eye, double range) {
  const SightMap::Corner* const corners = map_.corners().data();
  const double doubt = doubt_;
  const auto ray_through = [&](uint32_t corner) {
    return Ray{corner, corners[corner].point - eye};
  };
  // Whether `b` is strictly left of `a`. A corner often meets its own ray, which needs no more.
  const auto turns_left = [&](const Ray& a, const Ray& b) {
    const double cross = Cross(a.direction, b.direction);
    if (cross > doubt) return true;
    if (cross < -doubt || corners[a.corner].point == corners[b.corner].point) return false;
    return ExactTurn({eye, corners[a.corner].point}, {eye, corners[b.corner].point}) > 0;
  };
  const double margin = 1e-9 * (range + map_.level().bounds().Magnitude());
  const auto is_in_range = [&](uint32_t side) {
    return !kHasRange ||
           SquaredDistance(map_.SideEndingAt(side), eye) <= (range + margin) * (range + margin);
  };

  size_t wedge_count = 0;
  size_t window_count = 0;
  windows_.resize(std::max(windows_.size(), seeds_.size() + 1));
  for (size_t i = seeds_.size(); i-- > 0;) {
    windows_[window_count++] = {corners[seeds_[i]].previous, seeds_[i]};
  }
  while (window_count > 0) {
    const Window window = windows_[--window_count];
    const Ray right = ray_through(window.right);
    Ray left = ray_through(window.left);
    // Follow the right ray to a wall, setting aside what each corner on the way splits off.
    uint32_t side = corners[window.right].next;
    for (Ray end = ray_through(side);;) {
      if (turns_left(end, left)) {
        windows_[window_count++] = {side, left.corner};
        if (window_count == windows_.size()) windows_.resize(2 * window_count);
        left = end;
      }
      if (!IsPassable(corners[side]) || !is_in_range(side)) break;
      side = corners[side].beyond;
      while (!turns_left(right, end = ray_through(side))) side = corners[side].next;
    }
    wedges_[wedge_count++] = {right.corner, left.corner, side};
    if (wedge_count == wedges_.size()) wedges_.resize(2 * wedge_count);
  }
  return std::span(wedges_).first(wedge_count);
}

std::span<const Wedge> Viewer::Expand(Point eye, double range) {
  FindSeeds(eye);
  return range == kInfinity ? ExpandSeeds<false>(eye, range) : ExpandSeeds<true>(eye, range);
}

std::span<const Point> Viewer::Outline(Point eye) {
  FindSeeds(eye);
  if (!is_surrounded_) return {};
  const std::span<const Wedge> wedges = ExpandSeeds<false>(eye, kInfinity);
  if (outline_.size() < 2 * wedges.size()) outline_.resize(4 * wedges.size());

  const SightMap::Corner* const corners = map_.corners().data();
  size_t count = 0;
  Point last = eye;
  for (const Wedge& wedge : wedges) {
    const Segment wall = map_.SideEndingAt(wedge.wall);
    const Point first = Hit(eye, {eye, corners[wedge.right].point}, wall);
    outline_[count] = first;
    count += first != last ? 1 : 0;
    last = Hit(eye, {eye, corners[wedge.left].point}, {wall.to, wall.from});
    outline_[count++] = last;
  }
  return std::span(outline_).first(count - (last == outline_.front() ? 1 : 0));
}

bool Viewer::HasLineOfSight(Point eye, Point target) {
  FindSeeds(eye);
  if (target == eye) return !seeds_.empty();
  const Segment line = {eye, target};
  for (const uint32_t seed : seeds_) {
    const Segment side = map_.SideEndingAt(seed);
    const int from = Side(line, side.from);
    const int to = Side(line, side.to);
    for (const int hair : {1, -1}) {
      if (2 * from < hair && 2 * to > hair && Reaches(line, seed, hair)) return true;
    }
  }
  return false;
}

// Follows `line`, turned a hair to the left (+1) or right (-1), from the side that it first meets.
bool Viewer::Reaches(const Segment& line, uint32_t side, int hair) const {
  const std::span<const SightMap::Corner> corners = map_.corners();
  while (Side(map_.SideEndingAt(side), line.to) < 0) {
    if (!IsPassable(corners[side])) return false;
    side = corners[side].beyond;
    while (2 * Side(line, corners[side].point) < hair) side = corners[side].next;
  }
  return true;
}

}  // namespace skulk
