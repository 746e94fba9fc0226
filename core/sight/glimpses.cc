#include "core/sight/glimpses.h"

#include <absl/container/inlined_vector.h>

#include <numeric>

namespace skulk {
namespace {

constexpr int kRimParts = 8;
constexpr double kInstant = 1e-6;

// Times run from 0 to 1 over a stride, and a segment is a point that moves along it meanwhile.
using Times = absl::InlinedVector<double, 8>;

Point At(const Segment& motion, double time) { return motion.from + motion.Direction() * time; }
Segment operator-(const Segment& a, const Segment& b) { return {a.from - b.from, a.to - b.to}; }
Segment Fixed(Point point) { return {point, point}; }

// Of a t^2 + b t + c, within the stride.
void AddRoots(double a, double b, double c, Times& times) {
  const double discriminant = b * b - 4 * a * c;
  if (discriminant < 0) return;
  const double q = -(b + std::copysign(std::sqrt(discriminant), b)) / 2;
  for (const double root : {a == 0 ? 0 : q / a, q == 0 ? 0 : c / q}) {
    if (root > 0 && root < 1) times.push_back(root);
  }
}

void AddWhenParallel(const Segment& u, const Segment& v, Times& times) {
  AddRoots(Cross(u.Direction(), v.Direction()),
           Cross(u.from, v.Direction()) + Cross(u.Direction(), v.from), Cross(u.from, v.from),
           times);
}

// One stride of an observer that does not turn, and the hider's part of its move meanwhile.
class Encounter {
 public:
  Encounter(Viewer& viewer, const Stride& stride, const Segment& hider)
      : viewer_(viewer),
        observer_(stride.first),
        eye_{stride.first.position, stride.last.position},
        hider_(hider),
        line_(hider - eye_) {}

  std::optional<double> FirstSight() {
    Times times = {0, 1};
    if (!observer_.SeesAllRound()) {
      AddWhenParallel(Fixed(observer_.RightEdge().to), line_, times);
      AddWhenParallel(Fixed(observer_.LeftEdge().to), line_, times);
    }
    if (const double range = observer_.cone.range; range != kInfinity) {
      AddRoots(SquaredLength(line_.Direction()), 2 * Dot(line_.from, line_.Direction()),
               SquaredLength(line_.from) - range * range, times);
    }
    std::ranges::sort(times);
    for (size_t i = 1; i < times.size(); ++i) {
      if (!IsInCone(std::midpoint(times[i - 1], times[i]))) continue;
      if (const std::optional<double> time = FirstFreeLine(times[i - 1], times[i])) return time;
    }
    return std::nullopt;
  }

 private:
  bool IsInCone(double time) const {
    const Point line = At(line_, time);
    if (Length(line) > observer_.cone.range) return false;
    if (observer_.SeesAllRound()) return true;
    const bool is_past_right = Cross(observer_.RightEdge().to, line) >= 0;
    const bool is_short_of_left = Cross(line, observer_.LeftEdge().to) >= 0;
    return observer_.cone.field_of_view <= 180 ? is_past_right && is_short_of_left
                                               : is_past_right || is_short_of_left;
  }

  // A wall that stops the line goes on doing so until an end of either meets the other.
  std::optional<double> FirstFreeLine(double first, double last) {
    // For an eye that is inside a wall, or faces into the one that it stands on.
    constexpr double kBlindStretch = 1.0 / 64;
    for (double time = first + kInstant; time < last; time += kInstant) {
      const Point given = At(eye_, time);
      const Point eye = PlaceObserver(viewer_.scene(), given).value_or(given);
      const auto [is_free, wall] = viewer_.Trace(eye, At(hider_, time));
      if (is_free) return time;
      Times changes = {wall ? 1 : time + kBlindStretch};
      if (wall) {
        AddWhenParallel(Fixed(wall->from) - eye_, line_, changes);
        AddWhenParallel(Fixed(wall->to) - eye_, line_, changes);
        AddWhenParallel(Fixed(wall->Direction()), eye_ - Fixed(wall->from), changes);
        AddWhenParallel(Fixed(wall->Direction()), hider_ - Fixed(wall->from), changes);
      }
      const auto still_to_come = [&](double change) {
        return change < time - kInstant / 2 ? 1 : change;
      };
      time = std::max(time, still_to_come(std::ranges::min(changes, {}, still_to_come)));
    }
    return std::nullopt;
  }

  Viewer& viewer_;
  const Observer& observer_;
  Segment eye_;
  Segment hider_;
  Segment line_;  // From the eye to the hider.
};

// As strides of at most a degree each, whose cones hold all that it sweeps.
void AddWithoutTurn(const Stride& stride, std::vector<Stride>& strides) {
  const double turn =
      stride.first.SeesAllRound() ? 0 : std::abs(stride.last.heading - stride.first.heading);
  const int parts = std::max(static_cast<int>(std::ceil(turn)), 1);
  const auto share_after = [&](double part) {
    return std::lerp(stride.first_share, stride.last_share, part / parts);
  };
  for (int part = 0; part < parts; ++part) {
    Stride& added = strides.emplace_back(Stride{share_after(part), share_after(part + 1)});
    added.first = stride.At(added.first_share);
    added.last = stride.At(added.last_share);
    added.first.heading = std::midpoint(added.first.heading, added.last.heading);
    added.first.cone.field_of_view += turn / parts;
  }
}

}  // namespace

const Glimpses::Interval& Glimpses::IntervalAfter(int step, Viewer& viewer) {
  if (const auto known = intervals_.find(step); known != intervals_.end()) return known->second;
  if (bytes_ > kMostBytes / 2) {
    intervals_.clear();
    bytes_ = 0;
  }

  Interval& interval = intervals_[step];
  std::vector<Exposure::Outlines> outlines(radius_ > 0 ? kRimParts - 1 : 0);
  for (const Itinerary& itinerary : timeline_.itineraries()) {
    for (const Stride& stride : itinerary.StridesAfter(step)) {
      AddWithoutTurn(stride, interval.strides);
      for (size_t i = 0; i < outlines.size(); ++i) {
        const double share = static_cast<double>(i + 1) / kRimParts;
        if (share <= stride.first_share || share > stride.last_share) continue;
        Observer observer = stride.At(share);
        observer.position =
            PlaceObserver(viewer.scene(), observer.position).value_or(observer.position);
        const auto& outline =
            *outlines[i].emplace_back(std::make_shared<Exposure::Outline>(viewer, observer));
        bytes_ += std::ssize(outline.edges) * int64_t{sizeof(Sector) + sizeof(BoundaryPiece)};
      }
    }
  }
  interval.exposures = std::vector<Exposure>(outlines.begin(), outlines.end());
  bytes_ += (std::ssize(interval.strides) + 1) * int64_t{sizeof(Stride)};
  return interval;
}

std::optional<double> Glimpses::FirstDuring(int step, const Segment& move) {
  const Scene& scene = timeline_.SceneAt(step);
  Viewer& viewer =
      viewer_ && &viewer_->scene() == &scene ? *viewer_ : viewer_.emplace(map_, scene, stance_);
  const Interval& interval = IntervalAfter(step, viewer);
  double first = kInfinity;
  for (size_t i = 0; i < interval.exposures.size() && first == kInfinity; ++i) {
    const double share = static_cast<double>(i + 1) / kRimParts;
    if (!interval.exposures[i].Hides(At(move, share), radius_)) first = share;
  }
  for (const Stride& stride : interval.strides) {
    if (stride.first_share >= first) continue;
    const Segment part = {At(move, stride.first_share), At(move, stride.last_share)};
    if (const std::optional<double> time = Encounter(viewer, stride, part).FirstSight()) {
      first = std::min(first, std::lerp(stride.first_share, stride.last_share, *time));
    }
  }
  return first == kInfinity ? std::nullopt : std::optional(first);
}

}  // namespace skulk
