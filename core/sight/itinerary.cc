#include "core/sight/itinerary.h"

#include <map>
#include <numeric>

#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {
namespace {

absl::Status CheckHeadings(std::span<const double> headings, size_t points) {
  if (headings.size() > 1 && headings.size() != points) {
    return InvalidArgument("headings: got {}; give none, one, or one for each of the {} points",
                           headings.size(), points);
  }
  for (size_t i = 0; i < headings.size(); ++i) {
    if (const absl::Status status = CheckFinite("", headings[i]); !status.ok()) {
      return Within(fmt::format("headings[{}]", i), status);
    }
  }
  return absl::OkStatus();
}

absl::Status Check(const Pause& pause, size_t points) {
  if (pause.point >= points) {
    return InvalidArgument("point: got {}, and the route's points are 0 to {}", pause.point,
                           points - 1);
  }
  SKULK_RETURN_IF_ERROR(CheckNotNegative("seconds", pause.seconds));
  return CheckFinite("heading", pause.heading.value_or(0));
}

absl::Status Check(const Patrol& patrol, std::span<const Point> points) {
  SKULK_RETURN_IF_ERROR(CheckPoints("route", points));
  SKULK_RETURN_IF_ERROR(Within("cone.", Validate(patrol.cone)));
  SKULK_RETURN_IF_ERROR(CheckHeadings(patrol.headings, points.size()));
  SKULK_RETURN_IF_ERROR(CheckPositive("speed", patrol.speed.value_or(1)));
  SKULK_RETURN_IF_ERROR(CheckPositive("point_seconds", patrol.point_seconds.value_or(1)));
  if (patrol.speed && patrol.point_seconds) {
    return InvalidArgument("point_seconds: is for a trace; give it or a speed, not both");
  }
  if (std::ssize(patrol.pauses) > kMaxPauses) {
    return TooLarge("pauses: got {}; the limit is {}", patrol.pauses.size(), kMaxPauses);
  }
  for (size_t i = 0; i < patrol.pauses.size(); ++i) {
    SKULK_RETURN_IF_ERROR(
        Within(fmt::format("pauses[{}].", i), Check(patrol.pauses[i], points.size())));
  }
  return CheckFinite("delay", patrol.delay);
}

// The route's points in the order of one lap.
std::vector<size_t> LapOf(std::span<const Point> points, Loop loop) {
  std::vector<size_t> lap(points.size());
  std::iota(lap.begin(), lap.end(), 0);
  if (loop == Loop::kCircuit && points.back() != points.front()) lap.push_back(0);
  if (loop == Loop::kBackAndForth) {
    for (size_t point = points.size() - 1; point-- > 0;) lap.push_back(point);
  }
  return lap;
}

double DepartureOf(std::span<const Point> points) {
  const auto next = std::ranges::find_if(points, [&](Point point) { return point != points[0]; });
  return next == points.end() ? 0 : DegreesOf(*next - points[0]);
}

}  // namespace

Observer Stride::At(double share) const {
  const double part = (share - first_share) / (last_share - first_share);
  return {first.position + (last.position - first.position) * part,
          std::lerp(first.heading, last.heading, part), first.cone};
}

absl::StatusOr<Itinerary> Itinerary::Of(const Level& level, const Patrol& patrol,
                                        double step_seconds) {
  const auto* name = std::get_if<std::string>(&patrol.route);
  const absl::StatusOr<Polyline> points = name != nullptr
                                              ? FindNamed("route", level.definition().routes, *name)
                                              : std::get<Polyline>(patrol.route);
  SKULK_RETURN_IF_ERROR(Within("route_name: ", points.status()));
  SKULK_RETURN_IF_ERROR(Check(patrol, *points));

  Itinerary itinerary;
  const double point_seconds = patrol.point_seconds.value_or(step_seconds);
  const double per_second = patrol.speed.value_or(1 / point_seconds);
  itinerary.cone_ = patrol.cone;
  itinerary.per_step_ =
      patrol.speed ? TidyProduct(*patrol.speed, step_seconds) : step_seconds / point_seconds;
  itinerary.delay_ = patrol.delay * per_second;
  itinerary.AddStints(patrol, *points, per_second);

  const double lap = itinerary.stints_.back().end;
  itinerary.loops_ = patrol.loop != Loop::kNone && lap > 0;
  if (itinerary.loops_ && lap < itinerary.per_step_) {
    return InvalidArgument("loop: a lap takes less than one step; take shorter steps");
  }
  const double left = lap + (itinerary.loops_ ? std::max(itinerary.delay_, 0.0) : itinerary.delay_);
  if (left > 0) itinerary.steps_ = StepsToCover(left, itinerary.per_step_) + 1;
  return itinerary;
}

void Itinerary::AddStints(const Patrol& patrol, std::span<const Point> points, double per_second) {
  std::multimap<size_t, Pause> pauses;
  for (const Pause& pause : patrol.pauses) pauses.emplace(pause.point, pause);
  const std::vector<double>& given = patrol.headings;
  double arrival = DepartureOf(points);
  for (const size_t point : LapOf(points, patrol.loop)) {
    Stint stint = {points[point]};
    const Stint before = stints_.empty() ? stint : stints_.back();
    if (stint.to != before.to) arrival = DegreesOf(stint.to - before.to);
    stint.heading = given.empty() ? arrival : given[std::min(point, given.size() - 1)];
    if (!stints_.empty()) stint.length = patrol.speed ? Distance(before.to, stint.to) : 1;
    stint.end = before.end + stint.length;
    if (!patrol.speed && !given.empty()) {
      stint.turn = std::remainder(stint.heading - before.heading, 360);
    }
    // The pauses at the first point begin a lap, and do not end it too.
    const bool ends_lap = point == 0 && !stints_.empty();
    stints_.push_back(stint);
    for (auto [each, end] = pauses.equal_range(point); each != end && !ends_lap; ++each) {
      const double length = each->second.seconds * per_second;
      if (length == 0) continue;
      const double heading = each->second.heading.value_or(stint.heading);
      if (stints_.size() == 1) stints_[0].heading = heading;
      stints_.push_back({stint.to, length, stints_.back().end + length, heading});
    }
  }
}

// A step that is meant to end at a corner has not turned it, whatever the rounding.
Itinerary::Moment Itinerary::Locate(double progress) const {
  const double lap = stints_.back().end;
  const double laps = loops_ ? std::max(std::ceil((progress - Slack()) / lap) - 1, 0.0) : 0;
  const auto stint = std::ranges::partition_point(
      stints_, [&](const Stint& each) { return progress - laps * lap > each.end + Slack(); });
  return {std::min<size_t>(stint - stints_.begin(), stints_.size() - 1), laps * lap};
}

Observer Itinerary::During(size_t stint, double progress_in_lap) const {
  const auto& [to, length, end, heading, turn] = stints_[stint];
  if (stint == 0 || progress_in_lap >= end) return {to, heading, cone_};
  const Stint& before = stints_[stint - 1];
  const double done = progress_in_lap - before.end;
  return {before.to + (to - before.to) / length * done, heading - turn * (1 - done / length),
          cone_};
}

Observer Itinerary::At(int step) const {
  if (!loops_ && step >= steps_ - 1) return During(stints_.size() - 1, kInfinity);
  const auto [stint, lap_start] = Locate(ProgressAt(step));
  return During(stint, ProgressAt(step) - lap_start);
}

std::vector<Stride> Itinerary::StridesAfter(int step) const {
  const double first = ProgressAt(step);
  const double last = ProgressAt(step + 1);
  auto [stint, lap_start] = Locate(first);
  std::vector<Stride> strides;
  for (double from = first; from < last - Slack();) {
    const bool is_final = !loops_ && stint + 1 == stints_.size();
    double to = std::min(lap_start + stints_[stint].end, last);
    if (is_final && to <= from + Slack()) to = last;
    if (to > from + Slack()) {
      strides.push_back({(from - first) / per_step_, (to - first) / per_step_,
                         During(stint, from - lap_start), During(stint, to - lap_start)});
      from = to;
    }
    if (!is_final && ++stint == stints_.size()) {
      stint = 1;
      lap_start += stints_.back().end;
    }
  }
  return strides;
}

}  // namespace skulk
