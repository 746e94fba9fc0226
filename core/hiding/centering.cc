#include "core/hiding/centering.h"

namespace skulk {
namespace {

constexpr int kPoints = 8;

// What is in view from a hidden place without leaving its shadow.
View ViewWithinShadow(Viewer& viewer, std::span<const Segment> shadow_edges, Point place) {
  View view(viewer, {place});
  Box box;
  for (const Sector& sector : view.sectors()) {
    box.Add(sector.seen.from);
    box.Add(sector.seen.to);
  }
  for (const Segment& edge : shadow_edges) {
    if (box.Meets(edge)) view.Occlude(edge);
  }
  return view;
}

// The parts in view of the shadow's edges, each in one piece.
std::vector<Segment> EdgesIn(const View& view, double hair) {
  const auto continues = [&](const Segment& edge, const Segment& next) {
    return SquaredLength(next.from - edge.to) <= hair * hair &&
           SquaredDistance({edge.from, next.to}, edge.to) <= hair * hair;
  };
  std::vector<Segment> edges;
  edges.reserve(view.sectors().size());
  for (const Sector& sector : view.sectors()) {
    // Rounding leaves a chink where a shadow's edge ends on a wall.
    if (SquaredLength(sector.seen.Direction()) <= hair * hair) continue;
    if (!edges.empty() && continues(edges.back(), sector.seen)) {
      edges.back().to = sector.seen.to;
    } else {
      edges.push_back(sector.seen);
    }
  }
  if (edges.size() > 1 && continues(edges.back(), edges.front())) {
    edges.front().from = edges.back().from;
    edges.pop_back();
  }
  return edges;
}

// The largest of the candidates' farthest edges adds alike to every score, so it is left out.
double Score(std::span<const Segment> edges, Point place, const CenteringWeights& weights) {
  if (edges.empty()) return 0;
  double nearest_edge = kInfinity;
  double farthest_edge = 0;
  double nearest_vertex = kInfinity;
  for (const Segment& edge : edges) {
    const double squared = SquaredDistance(edge, place);
    nearest_edge = std::min(nearest_edge, squared);
    farthest_edge = std::max(farthest_edge, squared);
    nearest_vertex = std::min(
        {nearest_vertex, SquaredLength(edge.from - place), SquaredLength(edge.to - place)});
  }
  return weights.nearest_edge * std::sqrt(nearest_edge) -
         weights.farthest_edge * std::sqrt(farthest_edge) +
         weights.nearest_vertex * std::sqrt(nearest_vertex);
}

}  // namespace

std::optional<Point> DeepestSafePoint(const Outlook& outlook, const Hider& hider,
                                      const CenteringWeights& weights, Vicinity& vicinity,
                                      Viewer& viewer) {
  const double hair = 1e-3 * outlook.map->level().Hair();
  std::optional<Point> best;
  double best_score = -kInfinity;
  for (int i = -1; i < kPoints; ++i) {
    const Point place =
        i < 0 ? hider.position : OnCircle(hider.position, hider.reach, i * 360 / kPoints);
    if (!vicinity.IsSafe(place)) continue;
    const View view = ViewWithinShadow(viewer, outlook.shadow_edges, place);
    // Rounding alone is no reason to move.
    if (const double score = Score(EdgesIn(view, hair), place, weights);
        score > best_score + hair) {
      best = place;
      best_score = score;
    }
  }
  return best;
}

}  // namespace skulk
