#include "core/hiding/vicinity.h"

#include <array>
#include <numbers>

namespace skulk {
namespace {

constexpr int kDegrees = 360;
constexpr int kGreedyCircles = 32;

}  // namespace

const std::array<Point, 360>& Directions() {
  static const std::array<Point, kDegrees> directions = [] {
    std::array<Point, kDegrees> all;
    for (int i = 0; i < kDegrees; ++i) all[i] = DirectionOf(i);
    return all;
  }();
  return directions;
}

void Vicinity::Reset(const Outlook& outlook, const Hider& hider) {
  outlook_ = &outlook;
  hider_ = &hider;
  confines_ = hider.confines == nullptr || hider.confines->IsNone() ? nullptr : hider.confines;
  has_surroundings_ = has_patch_ = false;
}

const Surroundings& Vicinity::Around() {
  if (!std::exchange(has_surroundings_, true)) {
    surroundings_.Reset(outlook_->scenes, hider_->position,
                        hider_->reach * outlook_->steps_in_stride, hider_->radius);
  }
  return surroundings_;
}

bool Vicinity::IsLegal(Point point) {
  return Around().AllowsMoveTo(point) &&
         (confines_ == nullptr || confines_->Allows({hider_->position, point}));
}

const Exposure::Patch& Vicinity::Patch() {
  if (!std::exchange(has_patch_, true)) {
    patch_.Reset(*outlook_->exposure, hider_->position, hider_->reach, hider_->radius);
  }
  return patch_;
}

bool Vicinity::IsSafeToStay() {
  // Only a barrier that is switched on can take its place away.
  return outlook_->exposure->Hides(hider_->position, hider_->radius) &&
         (outlook_->scenes.size() == 1 || IsLegal(hider_->position));
}

Vicinity::Stretch Vicinity::StretchFrom(int first, double distance) {
  const Point point = OnCircle(hider_->position, distance, first);
  const auto [is_hidden, slack] = Patch().At(point);
  const double turn = slack / distance * (180 / std::numbers::pi);
  // It is NaN if the reach has rounded to zero.
  const int degrees_alike = turn < kDegrees ? static_cast<int>(turn) : kDegrees;
  if (!is_hidden) return {false, first + 1 + degrees_alike};
  const int end = std::min(first + 1 + degrees_alike, kDegrees);
  if (confines_ == nullptr && Around().IsFree()) return {true, end};
  const bool is_legal = IsLegal(point);
  const std::array<Point, kDegrees>& directions = Directions();
  int degrees = first + 1;
  while (degrees < end && IsLegal(hider_->position + directions[degrees] * distance) == is_legal) {
    ++degrees;
  }
  return {is_legal, degrees};
}

std::optional<Point> Vicinity::NearestSafePoint() {
  const auto [is_hidden, slack] = Patch().At(hider_->position);
  for (int circle = 1; circle <= kGreedyCircles; ++circle) {
    const double distance = hider_->reach * circle / kGreedyCircles;
    if (!is_hidden && distance < slack) continue;
    for (int degrees = 0; degrees < kDegrees;) {
      const Stretch stretch = StretchFrom(degrees, distance);
      if (stretch.is_safe) return OnCircle(hider_->position, distance, degrees);
      degrees = stretch.end;
    }
  }
  return std::nullopt;
}

std::optional<Point> Vicinity::MiddleOfLongestSafeArc() {
  struct Arc {
    int first;
    int length;
  };
  absl::InlinedVector<Arc, 8> arcs;
  for (int degrees = 0; degrees < kDegrees;) {
    const Stretch stretch = StretchFrom(degrees, hider_->reach);
    if (stretch.is_safe) {
      if (arcs.empty() || arcs.back().first + arcs.back().length != degrees) {
        arcs.push_back({degrees, 0});
      }
      arcs.back().length += stretch.end - degrees;
    }
    degrees = stretch.end;
  }
  if (arcs.empty()) return std::nullopt;
  if (arcs.size() > 1 && arcs.front().first == 0 &&
      arcs.back().first + arcs.back().length == kDegrees) {
    arcs.back().length += std::exchange(arcs.front().length, 0);
  }
  const Arc longest = *std::ranges::max_element(arcs, {}, &Arc::length);
  return OnCircle(hider_->position, hider_->reach, longest.first + longest.length / 2);
}

}  // namespace skulk
