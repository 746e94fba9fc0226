#include "core/hiding/mover.h"

#include <absl/container/inlined_vector.h>

#include <array>
#include <numbers>

namespace skulk {
namespace {

constexpr int kDegrees = 360;
constexpr int kGreedyCircles = 32;
constexpr int kCenteringPoints = 8;

Point OnCircle(Point centre, double distance, int degrees) {
  static const std::array<Point, kDegrees> directions = [] {
    std::array<Point, kDegrees> all;
    for (int i = 0; i < kDegrees; ++i) all[i] = DirectionOf(i);
    return all;
  }();
  return centre + directions[degrees % kDegrees] * distance;
}

struct Candidate {
  double nearest_edge = kInfinity;
  double farthest_edge = 0;
  double nearest_vertex = kInfinity;
};

// Against the edges of its shadow that are in view from it.
Candidate Measure(Viewer& shadow_viewer, Point place) {
  Candidate squared;
  for (const Wedge& wedge : shadow_viewer.Expand(place)) {
    const Segment& edge = shadow_viewer.map().SideEndingAt(wedge.wall);
    const double distance = SquaredDistance(edge, place);
    squared.nearest_edge = std::min(squared.nearest_edge, distance);
    squared.farthest_edge = std::max(squared.farthest_edge, distance);
    squared.nearest_vertex = std::min(
        {squared.nearest_vertex, SquaredLength(edge.from - place), SquaredLength(edge.to - place)});
  }
  // A flattened arc can leave a hidden point a hair outside the shadow's polygon.
  if (squared.nearest_edge == kInfinity) return {0, 0, 0};
  return {std::sqrt(squared.nearest_edge), std::sqrt(squared.farthest_edge),
          std::sqrt(squared.nearest_vertex)};
}

}  // namespace

Mover::Mover(const Outlook& outlook, const CenteringWeights& weights)
    : outlook_(outlook), weights_(weights) {
  if (const Shadows* shadows = outlook.shadows()) {
    shadow_viewer_.emplace(shadows->map, shadows->scene, Stance::kStanding);
  }
}

Move Mover::Choose(Strategy strategy, const Hider& hider) {
  hider_ = hider;
  const bool is_safe = IsSafeToStay();
  std::optional<Point> target;
  if (strategy == Strategy::kLookahead) {
    target = MostPromisingSafePoint();
    // A gap between the points that it tried may still be safe.
    if (!target) target = MiddleOfLongestSafeArc();
    if (!target) target = NearestSafePoint();
  } else if (strategy == Strategy::kShadowCentering || (strategy == Strategy::kHybrid && is_safe)) {
    target = DeepestSafePoint();
  } else if (!is_safe) {
    target = strategy == Strategy::kSimpleGreedy ? NearestSafePoint() : MiddleOfLongestSafeArc();
  }
  return {target.value_or(hider.position), is_safe || target.has_value()};
}

bool Mover::IsSafeToStay() {
  if (!outlook_.exposure().Hides(hider_.position, hider_.radius)) return false;
  // Only a barrier that is switched on can take its place away.
  if (outlook_.scenes().size() == 1) return true;
  surroundings_.Reset(outlook_.scenes(), hider_.position, 0, hider_.radius);
  return surroundings_.AllowsMoveTo(hider_.position);
}

void Mover::LookAround() {
  surroundings_.Reset(outlook_.scenes(), hider_.position, hider_.reach, hider_.radius);
  patch_.Reset(outlook_.exposure(), hider_.position, hider_.reach, hider_.radius);
}

Mover::Stretch Mover::StretchFrom(int first, double distance) const {
  const Point point = OnCircle(hider_.position, distance, first);
  if (!surroundings_.AllowsMoveTo(point)) return {false, first + 1};
  const auto [is_hidden, slack] = patch_.At(point);
  if (is_hidden) return {true, first + 1};
  const double degrees_seen = slack / distance * (180 / std::numbers::pi);
  return {false, first + 1 + static_cast<int>(degrees_seen)};
}

std::optional<Point> Mover::NearestSafePoint() {
  LookAround();
  const auto [is_hidden, slack] = patch_.At(hider_.position);
  for (int circle = 1; circle <= kGreedyCircles; ++circle) {
    const double distance = hider_.reach * circle / kGreedyCircles;
    if (!is_hidden && distance < slack) continue;
    for (int degrees = 0; degrees < kDegrees;) {
      const Stretch stretch = StretchFrom(degrees, distance);
      if (stretch.is_safe) return OnCircle(hider_.position, distance, degrees);
      degrees = stretch.end;
    }
  }
  return std::nullopt;
}

std::optional<Point> Mover::MiddleOfLongestSafeArc() {
  LookAround();
  struct Arc {
    int first;
    int length;
  };
  absl::InlinedVector<Arc, 8> arcs;
  for (int degrees = 0; degrees < kDegrees;) {
    const Stretch stretch = StretchFrom(degrees, hider_.reach);
    if (stretch.is_safe) {
      if (arcs.empty() || arcs.back().first + arcs.back().length != degrees)
        arcs.push_back({degrees, 0});
      ++arcs.back().length;
    }
    degrees = stretch.end;
  }
  if (arcs.empty()) return std::nullopt;
  if (arcs.size() > 1 && arcs.front().first == 0 &&
      arcs.back().first + arcs.back().length == kDegrees) {
    arcs.back().length += std::exchange(arcs.front().length, 0);
  }
  const Arc longest = *std::ranges::max_element(arcs, {}, &Arc::length);
  return OnCircle(hider_.position, hider_.reach, longest.first + longest.length / 2);
}

std::optional<Point> Mover::MostPromisingSafePoint() {
  // A move must gain this share of the value for each reach walked, so that equals cause no jitter.
  constexpr double kCostOfMoving = 1e-4;
  struct Option {
    double value;
    Point place;
  };
  appraiser_.Reset(outlook_.prospects(), *outlook_.scenes().front(), hider_.position, hider_.reach);
  absl::InlinedVector<Option, 32> options = {
      {appraiser_.ValueAt(hider_.position), hider_.position}};
  for (const auto& [share, points] : {std::pair(1.0, 18), std::pair(0.5, 8)}) {
    for (int degrees = 0; degrees < kDegrees; degrees += kDegrees / points) {
      const Point place = OnCircle(hider_.position, share * hider_.reach, degrees);
      options.push_back({appraiser_.ValueAt(place) * (1 - kCostOfMoving * share), place});
    }
  }
  LookAround();
  for (;;) {
    Option& best = *std::ranges::max_element(options, {}, &Option::value);
    if (best.value < 0) return std::nullopt;
    if (surroundings_.AllowsMoveTo(best.place) && patch_.At(best.place).is_hidden)
      return best.place;
    best.value = -1;
  }
}

std::optional<Point> Mover::DeepestSafePoint() {
  if (!shadow_viewer_) return std::nullopt;
  Viewer& viewer = *shadow_viewer_;
  LookAround();
  std::optional<Point> best;
  double best_score = -kInfinity;
  for (int i = -1; i < kCenteringPoints; ++i) {
    const Point place =
        i < 0 ? hider_.position
              : OnCircle(hider_.position, hider_.reach, i * kDegrees / kCenteringPoints);
    if (!patch_.At(place).is_hidden || !surroundings_.AllowsMoveTo(place)) continue;
    // The largest of the candidates' farthest edges adds alike to every score, so it is left out.
    const Candidate candidate = Measure(viewer, place);
    const double score = weights_.nearest_edge * candidate.nearest_edge -
                         weights_.farthest_edge * candidate.farthest_edge +
                         weights_.nearest_vertex * candidate.nearest_vertex;
    if (score > best_score) {
      best = place;
      best_score = score;
    }
  }
  return best;
}

}  // namespace skulk
