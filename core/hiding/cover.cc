#include "core/hiding/cover.h"

#include <absl/functional/function_ref.h>

namespace skulk {
namespace {

using Kind = BoundaryPiece::Kind;

// The chords of a range's arc lie inside it by up to this share of the range.
constexpr double kArcTolerance = 2e-3;

double SagOf(const View& view) {
  return view.range() < kInfinity ? kArcTolerance * view.range() : 0;
}

bool HasSmoke(const Walker& walker) {
  return walker.level().Has(kSightOnly) ||
         std::ranges::any_of(walker.temporary(), [](const TemporaryBarrier& barrier) {
           return barrier.Is(kSightOnly);
         });
}

// Of the thresholds' starts and middles, in a straight line.
std::optional<Point> NearestOn(std::span<const Segment> thresholds, Point centre, Effort& effort,
                               absl::FunctionRef<bool(Point)> suits) {
  // Trying a place costs little, unless there are a great many views to hold it against.
  constexpr int64_t kThresholdsPerOperation = 1024;
  Polyline places;
  for (const auto& [from, to] : thresholds) places.insert(places.end(), {from, (from + to) / 2});
  std::vector<std::pair<double, size_t>> heap;
  for (const Point place : places) heap.emplace_back(SquaredLength(place - centre), heap.size());
  std::ranges::make_heap(heap, std::greater());
  for (; !heap.empty(); heap.pop_back()) {
    std::ranges::pop_heap(heap, std::greater());
    if (suits(places[heap.back().second])) return places[heap.back().second];
    effort.Spend(std::ssize(thresholds) / kThresholdsPerOperation);
    if (effort.IsSpent()) break;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Polyline> PathToCover(Walker& walker, const Exposure& exposure, const Hider& hider,
                                    Effort& effort, double longest) {
  const double clearance = hider.radius + 2 * walker.level().Hair();
  const bool may_enter_walls = HasSmoke(walker);
  std::vector<Segment> thresholds;
  for (const auto& outline : exposure.outlines()) {
    for (const auto& [kind, ends, wall] : FlattenedBoundary(outline->view, kArcTolerance)) {
      if ((kind == Kind::kWall && !may_enter_walls) || Length(ends.Direction()) == 0) continue;
      const double depth = clearance + (kind == Kind::kArc ? SagOf(outline->view) : 0);
      const Point offset = LeftNormal(ends) * depth;
      thresholds.push_back({ends.from - offset, ends.to - offset});
    }
  }
  const auto is_cover = [&](Point place) {
    return !hider.confines->IsCrowded(place) && exposure.Hides(place, hider.radius);
  };
  const double first_stride = std::max(hider.radius / 2, 100 * walker.level().Hair());
  bool ran_out = false;
  std::optional<Polyline> path = effort.Lend(0.8, [&](Effort& part) {
    auto found = PathFinder(walker, *hider.confines, hider.position, hider.radius, part)
                     .PathToNearest(thresholds, first_stride, is_cover, longest);
    ran_out = part.IsSpent();
    return found;
  });
  if (ran_out) effort.NoteCutShort();
  if (path || !ran_out || longest < kInfinity) return path;

  const std::optional<Point> nearest =
      NearestOn(thresholds, hider.position, effort,
                [&](Point place) { return is_cover(place) && walker.Fits(place, hider.radius); });
  if (!nearest) return std::nullopt;
  return PathFinder(walker, *hider.confines, hider.position, hider.radius, effort).PathTo(*nearest);
}

std::optional<Polyline> HiddenPathTo(Point goal, Walker& walker, const Exposure& exposure,
                                     const Hider& hider, Effort& effort) {
  if (!exposure.Hides(hider.position, hider.radius) || !exposure.Hides(goal, hider.radius)) {
    return std::nullopt;
  }
  Confines in_shadow = *hider.confines;
  for (const auto& outline : exposure.outlines()) {
    Fence& fence = in_shadow.fences.emplace_back();
    fence.clearance = hider.radius;
    fence.margin = SagOf(outline->view);
    for (const BoundaryPiece& piece : FlattenedBoundary(outline->view, kArcTolerance)) {
      if (Length(piece.ends.Direction()) > 0) fence.edges.push_back(piece.ends.Reversed());
    }
    std::ranges::reverse(fence.edges);
  }
  Polyline path = PathFinder(walker, in_shadow, hider.position, hider.radius, effort).PathTo(goal);
  if (path.back() != goal) return std::nullopt;
  return path;
}

}  // namespace skulk
