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
    double time = first + kInstant;
    while (time < last) {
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
      time = std::max(time, still_to_come(std::ranges::min(changes, {}, still_to_come))) + kInstant;
    }
    return std::nullopt;
  }

  Viewer& viewer_;
  const Observer& observer_;
  Segment eye_;
  Segment hider_;
  Segment line_;  // From the eye to the hider.
};

// As strides of at most a degree each, whose cones hold all that it sweeps between two shares.
void AddWithoutTurn(const Stride& stride, double first, double last, std::vector<Stride>& strides) {
  const double turn = stride.first.SeesAllRound()
                          ? 0
                          : std::abs(stride.At(last).heading - stride.At(first).heading);
  const int parts = std::max(static_cast<int>(std::ceil(turn)), 1);
  const auto share_after = [&](double part) { return std::lerp(first, last, part / parts); };
  for (int part = 0; part < parts; ++part) {
    Stride& added = strides.emplace_back(Stride{share_after(part), share_after(part + 1)});
    added.first = stride.At(added.first_share);
    added.last = stride.At(added.last_share);
    added.first.heading = std::midpoint(added.first.heading, added.last.heading);
    added.first.cone.field_of_view += turn / parts;
  }
}

// With a cone that holds all that a turn on the spot sweeps. A half turn is to the left.
std::optional<Observer> Sweeping(Observer before, double heading) {
  const double turn = -std::remainder(before.heading - heading, 360);
  if (before.SeesAllRound() || std::abs(turn) < 1e-6) return std::nullopt;
  before.heading += std::abs(turn) > 180 - 1e-6 ? 90 : turn / 2;
  before.cone.field_of_view += std::abs(turn);
  return before;
}

}  // namespace

Viewer& Glimpses::ViewerOf(const Scene& scene) {
  if (scene_.switches_on() != scene.switches_on()) scene_ = scene;
  return viewer_;
}

void Glimpses::Fill(Phase& phase, int step, double first_share, double last_share) {
  const auto add_moment = [&](double share, std::optional<Observer> observer) {
    if (!observer || share < first_share || share > last_share) return;
    observer->position =
        PlaceObserver(phase.scene, observer->position).value_or(observer->position);
    phase.moments.push_back({share, *observer});
  };
  for (const Itinerary& itinerary : timeline_.itineraries()) {
    Observer latest = itinerary.At(step);
    for (const Stride& stride : itinerary.StridesAfter(step)) {
      add_moment(stride.first_share, Sweeping(latest, stride.first.heading));
      latest = stride.last;
      const double first = std::max(stride.first_share, first_share);
      const double last = std::min(stride.last_share, last_share);
      if (first < last) AddWithoutTurn(stride, first, last, phase.strides);
      for (int part = 1; part < kRimParts && radius_ > 0; ++part) {
        const double share = static_cast<double>(part) / kRimParts;
        if (share > first && share <= last) add_moment(share, stride.At(share));
      }
    }
    add_moment(1, Sweeping(latest, itinerary.At(step + 1).heading));
  }
  bytes_ += (std::ssize(phase.strides) + 1) * int64_t{sizeof(Stride)} +
            std::ssize(phase.moments) * int64_t{sizeof(Moment)} +
            std::ssize(phase.scene.level().layout().piles);
}

std::vector<Glimpses::Phase>& Glimpses::PhasesAfter(int step) {
  if (std::exchange(last_step_, step) != step && bytes_ > kMostBytes / 2) {
    phases_.clear();
    bytes_ = 0;
  }
  if (const auto known = phases_.find(step); known != phases_.end()) return known->second;
  std::vector<Phase>& phases = phases_[step] = {{timeline_.SceneAt(step)}};
  double first_share = 0;
  for (auto& [share, scene] : timeline_.ScenesWithin(step)) {
    Fill(phases.back(), step, std::exchange(first_share, share), share);
    phases.push_back({std::move(scene)});
  }
  Fill(phases.back(), step, first_share, 1);
  return phases;
}

bool Glimpses::IsSeenAt(Moment& moment, Point place, const Scene& scene) {
  if (!moment.exposure) {
    Viewer& viewer = ViewerOf(scene);
    if (IsPlainlyHidden(viewer, moment.observer, {place, radius_})) return false;
    const auto outline = std::make_shared<Exposure::Outline>(viewer, moment.observer);
    bytes_ += (std::ssize(outline->edges) + 2) * int64_t{sizeof(Sector) + sizeof(BoundaryPiece)};
    moment.exposure.emplace(Exposure::Outlines{outline});
  }
  return !moment.exposure->Hides(place, radius_);
}

std::optional<double> Glimpses::FirstDuring(int step, const Segment& move) {
  double first = kInfinity;
  for (auto& [scene, strides, moments] : PhasesAfter(step)) {
    for (Moment& moment : moments) {
      if (moment.share < first && IsSeenAt(moment, At(move, moment.share), scene)) {
        first = moment.share;
      }
    }
    for (const Stride& stride : strides) {
      if (stride.first_share >= first) continue;
      const Segment part = {At(move, stride.first_share), At(move, stride.last_share)};
      if (const std::optional<double> time =
              Encounter(ViewerOf(scene), stride, part).FirstSight()) {
        first = std::min(first, std::lerp(stride.first_share, stride.last_share, *time));
      }
    }
  }
  return first == kInfinity ? std::nullopt : std::optional(first);
}

}  // namespace skulk
