#include "server/report/page/drawing.h"

#include "core/geometry/discs.h"

namespace skulk::page {
namespace {

constexpr double kFarthest = 4 * Lattice::kExtent;

// Each point that stays is at least `gap` from the one before, but for the end of a line.
void DropClosePoints(Polyline& points, double gap, bool is_ring) {
  if (points.empty()) return;
  const Point end = points.back();
  size_t kept = 1;
  for (const Point point : points) {
    if (Distance(points[kept - 1], point) >= gap) points[kept++] = point;
  }
  points.resize(kept);
  if (!is_ring && kept > 1) points.back() = end;
}

}  // namespace

void Drawing::AddLine(int group, std::span<const Point> points) {
  Polyline run;
  for (size_t i = 1; i < points.size(); ++i) {
    const Segment whole = {lattice_.Place(points[i - 1]), lattice_.Place(points[i])};
    const bool is_near = std::max(Length(whole.from), Length(whole.to)) < kFarthest;
    const std::optional<Segment> piece = is_near ? whole : Disc{{}, kFarthest}.Clip(whole);
    if (!piece) continue;
    if (run.empty() || run.back() != piece->from) {
      Keep({group, false, std::exchange(run, {piece->from})});
    }
    run.push_back(piece->to);
  }
  Keep({group, false, std::move(run)});
}

void Drawing::AddRing(int group, std::span<const Point> points) {
  Ring ring(points.size());
  std::ranges::transform(points, ring.begin(), [&](Point point) { return lattice_.Place(point); });
  for (const Point outwards : {Point{1, 0}, Point{0, 1}, Point{-1, 0}, Point{0, -1}}) {
    ring = ClipRing(ring, [&](Point point) { return Dot(point, outwards) - kFarthest; });
  }
  Keep({group, true, std::move(ring)});
}

void Drawing::AddPolygon(int group, const Polygon& polygon) {
  const auto add_wound = [&](Ring ring, bool turns_left) {
    if ((SignedArea(ring) > 0) != turns_left) std::ranges::reverse(ring);
    AddRing(group, ring);
  };
  add_wound(polygon.outline, true);
  for (const Ring& hole : polygon.holes) add_wound(hole, false);
}

void Drawing::AddView(int group, const View& view, double arc_tolerance) {
  Ring ring;
  for (const BoundaryPiece& piece : FlattenedBoundary(view, arc_tolerance)) {
    ring.push_back(piece.ends.from);
    if (piece.ends.to == ring.front()) AddRing(group, std::exchange(ring, {}));
  }
}

void Drawing::AddAll(int group, const Drawing& other) {
  for (const Figure& figure : other.figures_) {
    figures_.push_back({group, figure.is_ring, figure.points});
  }
}

void Drawing::Keep(Figure figure) {
  for (Point& point : figure.points) point = {std::round(point.x), std::round(point.y)};
  DropClosePoints(figure.points, 1, figure.is_ring);
  if (figure.points.size() > 1) figures_.push_back(std::move(figure));
}

int64_t Drawing::PointCount() const {
  int64_t count = 0;
  for (const Figure& figure : figures_) count += std::ssize(figure.points);
  return count;
}

bool Drawing::Simplify(int64_t most_points) {
  if (PointCount() <= most_points) return false;
  for (int gap = 8; PointCount() > most_points; gap += gap / 2) {
    for (Figure& figure : figures_) DropClosePoints(figure.points, gap, figure.is_ring);
    std::erase_if(figures_, [](const Figure& figure) { return figure.points.size() < 2; });
  }
  return true;
}

Json Drawing::Embed(Document& document) const {
  std::vector<int32_t> heads;
  std::vector<int32_t> coordinates;
  for (const auto& [group, is_ring, points] : figures_) {
    heads.insert(heads.end(), {group, is_ring, static_cast<int32_t>(points.size())});
    for (const auto [x, y] : points) {
      coordinates.insert(coordinates.end(), {static_cast<int32_t>(x), static_cast<int32_t>(y)});
    }
  }
  return {{"heads", document.AddNumbers(heads, 3)},
          {"points", document.AddNumbers(coordinates, 2)}};
}

}  // namespace skulk::page
