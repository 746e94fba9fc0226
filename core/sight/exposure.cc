#include "core/sight/exposure.h"

#include <numbers>

namespace skulk {
namespace {

double SquaredDistanceTo(const View& view, const BoundaryPiece& edge, Point point) {
  const auto& [from, to] = edge.ends;
  if (edge.kind != BoundaryPiece::Kind::kArc) return SquaredDistance(edge.ends, point);
  const Point ray = point - view.eye();
  const Point first = from - view.eye();
  const Point last = to - view.eye();
  if (Cross(first, ray) > 0 && Cross(ray, last) > 0 && Dot(ray, first + last) > 0) {
    return (Length(ray) - view.range()) * (Length(ray) - view.range());
  }
  return std::min(SquaredLength(point - from), SquaredLength(point - to));
}

Box BoxAround(const BoundaryPiece& edge) {
  // An arc of under a half turn strays from its chord by less than half the chord's length.
  const double bulge =
      edge.kind == BoundaryPiece::Kind::kArc ? Length(edge.ends.Direction()) / 2 : 0;
  Box box;
  for (const Point end : {edge.ends.from, edge.ends.to}) {
    box.Add(end - Point{bulge, bulge});
    box.Add(end + Point{bulge, bulge});
  }
  return box;
}

inline bool IsNear(const Box& box, Point point, double distance) {
  return SquaredLength(box.Clamp(point) - point) <= distance * distance;
}

bool Exposes(const Exposure::Outline& outline, Point point, double radius) {
  const auto& [view, edges, boxes, bounds] = outline;
  if (radius == 0) return view.Contains(point);
  if (edges.empty() || !IsNear(bounds, point, 2 * radius)) return false;
  if (view.Contains(point)) return true;
  for (size_t i = 0; i < edges.size(); ++i) {
    if (IsNear(boxes[i], point, 2 * radius) &&
        SquaredDistanceTo(view, edges[i], point) <= radius * radius) {
      return true;
    }
  }
  return false;
}

}  // namespace

Exposure::Outline::Outline(Viewer& viewer, const Observer& observer)
    : view(viewer, observer), edges(view.Boundary()), boxes(edges.size()) {
  std::ranges::transform(edges, boxes.begin(), BoxAround);
  for (const Box& box : boxes) {
    bounds.Add(box.min);
    bounds.Add(box.max);
  }
}

bool Exposure::Hides(Point point, double radius) const {
  // A search asks of one point after another nearby, which the same view mostly exposes. Where the
  // scan begins changes only its speed.
  thread_local size_t last_to_expose = 0;
  size_t index = last_to_expose < outlines_.size() ? last_to_expose : 0;
  for (size_t left = outlines_.size(); left > 0; --left) {
    if (Exposes(*outlines_[index], point, radius)) {
      last_to_expose = index;
      return false;
    }
    if (++index == outlines_.size()) index = 0;
  }
  return true;
}

void Exposure::Patch::Reset(const Exposure& exposure, Point centre, double extent, double radius) {
  radius_ = radius;
  extent_ = extent;
  rounding_ = 1e-3 * extent;
  is_all_seen_ = false;
  parts_.clear();
  edges_.clear();
  const double near = extent + radius + rounding_;
  for (const auto& outline : exposure.outlines_) {
    const auto& [view, edges, boxes, bounds] = *outline;
    if (edges.empty() || !IsNear(bounds, centre, near)) continue;
    const size_t first = edges_.size();
    for (size_t i = 0; i < edges.size(); ++i) {
      if (IsNear(boxes[i], centre, near) &&
          SquaredDistanceTo(view, edges[i], centre) <= near * near) {
        edges_.push_back(&edges[i]);
      }
    }
    if (edges_.size() > first) {
      parts_.push_back({&view, edges_.size()});
    } else if (view.Contains(centre)) {
      is_all_seen_ = true;
    }
  }
}

Exposure::Patch::Verdict Exposure::Patch::At(Point point) const {
  if (is_all_seen_) return {false, 2 * extent_};
  // The signed distance from the body to the nearest view, which changes no faster than the point.
  double clearance = kInfinity;
  bool is_hidden = true;
  size_t edge = 0;
  for (const auto& [view, end] : parts_) {
    double squared = kInfinity;
    for (; edge < end; ++edge)
      squared = std::min(squared, SquaredDistanceTo(*view, *edges_[edge], point));
    const bool is_seen = view->Contains(point);
    clearance = std::min(clearance, (is_seen ? -std::sqrt(squared) : std::sqrt(squared)) - radius_);
    is_hidden &= !is_seen && (radius_ == 0 || squared > radius_ * radius_);
  }
  return {is_hidden, std::clamp(std::abs(clearance) - rounding_, 0.0, 2 * extent_)};
}

bool IsPlainlyHidden(Viewer& viewer, const Observer& observer, const Disc& body) {
  constexpr double kSpareDegrees = 0.01;
  const Point eye = observer.position;
  const double clearance = body.radius + viewer.map().level().Hair();
  const double distance = Distance(eye, body.centre);
  if (distance > observer.cone.range + clearance) return true;
  if (distance <= clearance) return false;
  if (!observer.SeesAllRound()) {
    const double bearing = std::remainder(DegreesOf(body.centre - eye) - observer.heading, 360);
    const double half_width = std::asin(clearance / distance) * (180 / std::numbers::pi);
    if (std::abs(bearing) - half_width > observer.cone.field_of_view / 2 + kSpareDegrees) {
      return true;
    }
  }
  const std::optional<Segment> wall = viewer.Trace(eye, body.centre).wall;
  const auto is_left_of = [&](const Segment& line) {
    return Cross(line.Direction(), body.centre - line.from) > clearance * Length(line.Direction());
  };
  return wall && is_left_of(wall->Reversed()) && is_left_of({eye, wall->from}) &&
         is_left_of({wall->to, eye});
}

}  // namespace skulk
