#include "core/sight/coverage.h"

#include <array>
#include <map>

#include "core/base/status.h"
#include "core/geometry/arrangement.h"
#include "core/geometry/discs.h"
#include "core/sight/view.h"

namespace skulk {
namespace {

using Boundary = std::vector<BoundaryPiece>;
using Edges = std::vector<Segment>;
using Kind = BoundaryPiece::Kind;

// Between the outlines of the views at one step.
constexpr int64_t kMaxCrossings = 4'000'000;

std::vector<Polygon> LoopsOf(const Boundary& boundary) {
  std::vector<Polygon> loops;
  Ring ring;
  for (const BoundaryPiece& piece : boundary) {
    ring.push_back(piece.ends.from);
    if (piece.ends.to == ring.front()) loops.push_back({std::exchange(ring, {})});
  }
  return loops;
}

// A point where a ray meets a slanting wall is rounded off it. Every boundary along that wall is
// bent through the same points, so that no sliver opens between them.
std::vector<Edges> Stitched(std::span<const Boundary> boundaries) {
  std::map<Segment, std::map<double, Point>> stops;
  const auto undirected = [](const Segment& wall) { return std::min(wall, {wall.to, wall.from}); };
  const auto progress = [](const Segment& wall, Point point) {
    return Dot(point - wall.from, wall.Direction());
  };
  for (const Boundary& boundary : boundaries) {
    for (const BoundaryPiece& piece : boundary) {
      if (piece.kind != Kind::kWall || piece.ends == piece.wall) continue;
      const Segment wall = undirected(piece.wall);
      for (const Point end : {piece.ends.from, piece.ends.to}) {
        stops[wall].emplace(progress(wall, end), end);
      }
    }
  }
  std::vector<Edges> stitched(boundaries.size());
  for (uint32_t owner = 0; owner < boundaries.size(); ++owner) {
    for (const BoundaryPiece& piece : boundaries[owner]) {
      Polyline points = {piece.ends.from};
      const Segment wall = undirected(piece.wall);
      if (const auto found = stops.find(wall); found != stops.end()) {
        const double from = progress(wall, piece.ends.from);
        const double to = progress(wall, piece.ends.to);
        for (auto stop = found->second.upper_bound(std::min(from, to));
             stop != found->second.end() && stop->first < std::max(from, to); ++stop) {
          points.push_back(stop->second);
        }
        if (from > to) std::reverse(points.begin() + 1, points.end());
      }
      points.push_back(piece.ends.to);
      for (size_t i = 1; i < points.size(); ++i) {
        if (points[i - 1] != points[i]) stitched[owner].push_back({points[i - 1], points[i]});
      }
    }
  }
  return stitched;
}

// Boundaries laid over each other, with each face labelled by those that enclose it.
class Overlay {
 public:
  static absl::StatusOr<Overlay> Of(std::span<const Edges> boundaries, const Context& context) {
    Overlay overlay;
    std::vector<Stroke> strokes;
    for (uint32_t owner = 0; owner < boundaries.size(); ++owner) {
      for (const Segment& edge : boundaries[owner]) strokes.push_back({edge, owner});
    }
    if (strokes.empty()) return overlay;
    SKULK_ASSIGN_OR_RETURN(Arrangement arrangement,
                           Arrange(std::move(strokes), kMaxCrossings, context));
    std::vector<int> windings(boundaries.size());
    std::map<std::vector<uint32_t>, uint32_t> known;
    overlay.labels_ = LabelFaces(
        arrangement, [&](uint32_t owner, int change) { windings[owner] += change; },
        [&](uint32_t) {
          std::vector<uint32_t> enclosing;
          for (uint32_t i = 0; i < windings.size(); ++i) {
            if (windings[i] > 0) enclosing.push_back(i);
          }
          const auto [entry, is_new] = known.try_emplace(enclosing, overlay.enclosing_.size());
          if (is_new) overlay.enclosing_.push_back(std::move(enclosing));
          return entry->second;
        });
    overlay.mesh_ = std::move(arrangement.mesh);
    return overlay;
  }

  const Mesh& mesh() const { return mesh_; }
  // In increasing order.
  const std::vector<uint32_t>& Enclosing(uint32_t triangle) const {
    return enclosing_[labels_[triangle]];
  }

 private:
  Mesh mesh_;
  std::vector<uint32_t> labels_;
  std::vector<std::vector<uint32_t>> enclosing_;
};

// Most edges of many views are inside their union, so joining a few at a time spares most
// crossings.
absl::StatusOr<std::vector<Edges>> JoinedIntoFew(std::vector<Edges> regions,
                                                 const Context& context) {
  constexpr size_t kFew = 4;
  while (regions.size() > kFew) {
    SKULK_ASSIGN_OR_RETURN(const Overlay overlay,
                           Overlay::Of(std::span(regions).first(kFew), context));
    regions.erase(regions.begin(), regions.begin() + kFew);
    regions.push_back(BoundaryOf(
        overlay.mesh(), [&](uint32_t triangle) { return !overlay.Enclosing(triangle).empty(); }));
  }
  return regions;
}

absl::StatusOr<double> AreaOfUnion(std::span<const View> views, const Context& context) {
  if (views.size() == 1) return views[0].Area();
  std::vector<Boundary> boundaries;
  for (const View& view : views) boundaries.push_back(view.BoundaryIgnoringRange());
  SKULK_ASSIGN_OR_RETURN(const Overlay overlay, Overlay::Of(Stitched(boundaries), context));
  const Mesh& mesh = overlay.mesh();
  double area = 0;
  for (uint32_t triangle = 0; triangle < mesh.TriangleCount(); ++triangle) {
    std::vector<Disc> ranges;
    for (const uint32_t i : overlay.Enclosing(triangle)) {
      ranges.push_back({views[i].eye(), views[i].range()});
    }
    const std::array corners = {mesh.From(3 * triangle), mesh.From(3 * triangle + 1),
                                mesh.From(3 * triangle + 2)};
    area += AreaCovered(corners, ranges);
  }
  return area;
}

Boundary BoundaryOfOpenFloor(const Scene& scene) {
  Boundary boundary;
  for (const Segment& wall : BoundaryOf(
           scene.level().mesh(), [&](uint32_t triangle) { return scene.IsOpen(triangle); })) {
    boundary.push_back({Kind::kWall, wall, wall});
  }
  return boundary;
}

// Rounding leaves specks and hairs where three or more lines should have met in one point.
std::vector<Polygon> WithoutSlivers(std::vector<Polygon> polygons, const Box& bounds) {
  const auto is_sliver = [&](const Ring& ring) {
    Box box;
    for (const Point point : ring) box.Add(point);
    return std::abs(SignedArea(ring)) <= 1e-14 * bounds.Magnitude() * box.Diagonal();
  };
  std::erase_if(polygons, [&](const Polygon& polygon) { return is_sliver(polygon.outline); });
  for (Polygon& polygon : polygons) std::erase_if(polygon.holes, is_sliver);
  return polygons;
}

}  // namespace

absl::StatusOr<Coverage> FindCoverage(Viewer& viewer, std::span<const Observer> observers,
                                      const CoverageOptions& options, const Context& context) {
  const bool is_lone = observers.size() == 1 && !options.with_shadows;
  if (is_lone && observers[0].SeesAllRound() && observers[0].cone.range == kInfinity &&
      viewer.scene().temporary().empty()) {
    if (const auto outline = viewer.Outline(observers[0].position); !outline.empty()) {
      return Coverage{SignedArea(outline), {{Ring(outline.begin(), outline.end())}}};
    }
  }

  std::vector<View> views;
  std::vector<Boundary> boundaries;
  for (const Observer& observer : observers) {
    views.emplace_back(viewer, observer);
    boundaries.push_back(FlattenedBoundary(views.back(), options.arc_tolerance));
  }
  Coverage coverage;
  const bool has_arcs = std::ranges::any_of(boundaries, [](const Boundary& boundary) {
    return std::ranges::count(boundary, Kind::kArc, &BoundaryPiece::kind) > 0;
  });
  const bool area_is_polygons = views.size() > 1 && !has_arcs;
  if (!area_is_polygons) {
    SKULK_ASSIGN_OR_RETURN(coverage.area, AreaOfUnion(views, context));
  }
  if (is_lone) {
    coverage.seen = LoopsOf(boundaries[0]);
    return coverage;
  }

  boundaries.push_back(options.with_shadows ? BoundaryOfOpenFloor(viewer.scene()) : Boundary());
  std::vector<Edges> regions = Stitched(boundaries);
  Edges open_floor = std::move(regions.back());
  regions.pop_back();
  SKULK_ASSIGN_OR_RETURN(regions, JoinedIntoFew(std::move(regions), context));
  const size_t floor = regions.size();
  regions.push_back(std::move(open_floor));
  SKULK_ASSIGN_OR_RETURN(const Overlay overlay, Overlay::Of(regions, context));
  const auto polygons_where = [&](bool seen) {
    const auto include = [&](uint32_t triangle) {
      const std::vector<uint32_t>& enclosing = overlay.Enclosing(triangle);
      return !enclosing.empty() && (enclosing.front() != floor) == seen;
    };
    return WithoutSlivers(PolygonsOf(overlay.mesh(), include), viewer.map().level().bounds());
  };
  coverage.seen = polygons_where(true);
  coverage.shadows = polygons_where(false);
  if (area_is_polygons) {
    for (const Polygon& polygon : coverage.seen) coverage.area += Area(polygon);
  }
  return coverage;
}

}  // namespace skulk
