#include "core/hiding/cover.h"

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

}  // namespace

std::optional<Polyline> PathToCover(Walker& walker, const Exposure& exposure, const Hider& hider,
                                    Effort& effort) {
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
  return PathFinder(walker, *hider.confines, hider.position, hider.radius, effort)
      .PathToNearest(thresholds, first_stride, is_cover);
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
