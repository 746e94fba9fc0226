#include "core/navigation/path_finder.h"

namespace skulk {
namespace {

Confines WithNearestBodies(Confines confines, Point start) {
  constexpr size_t kMostBodies = 12;
  std::ranges::stable_sort(confines.others, {},
                           [&](const Disc& other) { return SquaredLength(other.centre - start); });
  confines.others.resize(std::min(confines.others.size(), kMostBodies));
  return confines;
}

}  // namespace

PathFinder::PathFinder(Walker& walker, const Confines& confines, Point start, double radius,
                       Effort& effort)
    : walker_(walker),
      confines_(WithNearestBodies(confines, start)),
      radius_(radius),
      effort_(effort),
      bends_(walker, radius, confines_),
      stops_{{start, 0, kNone, kNone}} {}

bool PathFinder::Allows(const Segment& move) {
  for (const Fence& fence : confines_.fences) effort_.Spend(1 + std::ssize(fence.edges) / 8);
  if (!confines_.Allows(move)) return false;
  const bool is_allowed = walker_.Allows(move, radius_);
  effort_.Spend(walker_.LastCost());
  return is_allowed;
}

double PathFinder::Frontier() {
  while (stops_with_leads_ < stops_.size()) AddLeadsFrom(stops_with_leads_++);
  return leads_.empty() || effort_.IsSpent() ? kInfinity : leads_.top().estimate;
}

void PathFinder::AddLeadsFrom(uint32_t stop) {
  const auto [place, distance, previous, own_bend] = stops_[stop];
  const std::span<const uint32_t> in_reach = bends_.InReachOf(place, effort_);
  is_settled_.resize(bends_.size());
  for (const uint32_t index : in_reach) {
    const Bend& bend = bends_[index];
    const Point way = bend.place - place;
    if (is_settled_[index]) continue;
    // A start that is nearer to a corner than its bends are has no tangent to them.
    const bool is_taut = own_bend == kNone
                             ? bend.IsTangent(way) || Length(way) <= 2 * bend.clearance
                             : bend.IsTangent(way) && bends_[own_bend].IsTangent(way);
    if (!is_taut) continue;
    effort_.Spend(1);
    leads_.push({distance + Length(way) + (aim_ ? Distance(bend.place, *aim_) : 0), stop, index});
  }
}

// Most leads are never followed, so only now is the real geometry asked.
bool PathFinder::FollowLead() {
  const Lead lead = leads_.top();
  leads_.pop();
  const Segment move = {stops_[lead.stop].place, bends_[lead.bend].place};
  if (is_settled_[lead.bend]) return false;
  const bool fits = Allows({move.to, move.to});
  if (fits && !Allows(move)) return false;
  is_settled_[lead.bend] = true;
  if (fits) {
    stops_.push_back(
        {move.to, stops_[lead.stop].distance + Length(move.Direction()), lead.stop, lead.bend});
  }
  return fits;
}

Polyline PathFinder::PathThrough(uint32_t stop, Point end) const {
  Polyline path = {end};
  for (; stop != kNone; stop = stops_[stop].previous) {
    if (stops_[stop].place != path.back()) path.push_back(stops_[stop].place);
  }
  std::ranges::reverse(path);
  return path;
}

Polyline PathFinder::PathTo(Point goal) {
  aim_ = goal;
  while (!Allows({stops_.back().place, goal})) {
    bool has_new_stop = false;
    while (!has_new_stop && Frontier() < kInfinity) has_new_stop = FollowLead();
    if (has_new_stop) continue;
    const auto nearest = std::ranges::min_element(
        stops_, {}, [&](const Stop& s) { return Distance(s.place, goal); });
    Segment doubt = {nearest->place, goal};
    for (int halving = 0; halving < 10; ++halving) {
      const Point middle = (doubt.from + doubt.to) / 2;
      (Allows({nearest->place, middle}) ? doubt.from : doubt.to) = middle;
    }
    return PathThrough(nearest - stops_.begin(), doubt.from);
  }
  return PathThrough(stops_.size() - 1, goal);
}

std::optional<Point> PathFinder::NearestOn(const Segment& line, Point from, double first_stride,
                                           absl::FunctionRef<bool(Point)> accepts) {
  const auto is_good = [&](Point point) {
    effort_.Spend(2);
    return accepts(point) && Allows({from, point});
  };
  const Point foot = NearestPoint(line, from);
  if (is_good(foot)) return foot;
  std::optional<Point> nearest;
  for (const Point end : {line.from, line.to}) {
    Point bad = foot;
    for (double stride = first_stride; bad != end; stride *= 2) {
      if (nearest && Distance(foot, bad) >= Distance(foot, *nearest)) break;
      Point good = StepTowards(foot, end, stride);
      if (!is_good(good)) {
        bad = good;
        continue;
      }
      for (int halving = 0; halving < 4; ++halving) {
        const Point middle = (bad + good) / 2;
        (is_good(middle) ? good : bad) = middle;
      }
      if (!nearest || Distance(foot, good) < Distance(foot, *nearest)) nearest = good;
      break;
    }
  }
  return nearest;
}

std::optional<Polyline> PathFinder::PathToNearest(std::span<const Segment> lines,
                                                  double first_stride,
                                                  absl::FunctionRef<bool(Point)> accepts,
                                                  double longest) {
  // The lines bound what `accepts` refuses, so its cost grows with their number.
  constexpr int64_t kLinesInAnOperation = 1024;
  // The least that a path can take through a stop to a line.
  using Bound = std::tuple<double, uint32_t, uint32_t>;
  std::priority_queue<Bound, std::vector<Bound>, std::greater<>> bounds;
  double shortest = longest;
  // A line of which no sample was accepted is not tried again from another stop.
  std::vector<bool> is_barren(lines.size());
  std::optional<Polyline> best;
  const auto offer = [&](uint32_t stop, Point end) {
    const double length = stops_[stop].distance + Distance(stops_[stop].place, end);
    if (length >= shortest) return;
    shortest = length;
    best = PathThrough(stop, end);
  };
  const auto look_from_last_stop = [&] {
    const Stop& stop = stops_.back();
    if (accepts(stop.place)) offer(stops_.size() - 1, stop.place);
    effort_.Spend(std::ssize(lines) / 16);
    for (uint32_t line = 0; line < lines.size(); ++line) {
      if (is_barren[line]) continue;
      const double bound = stop.distance + std::sqrt(SquaredDistance(lines[line], stop.place));
      if (bound < shortest) bounds.emplace(bound, stops_.size() - 1, line);
    }
  };

  for (look_from_last_stop(); !effort_.IsSpent();) {
    const auto [bound, stop, line] = bounds.empty() ? Bound(kInfinity, 0, 0) : bounds.top();
    const double frontier = Frontier();
    if (std::min(bound, frontier) >= shortest) break;
    if (frontier < bound) {
      if (FollowLead()) look_from_last_stop();
      continue;
    }
    bounds.pop();
    if (is_barren[line]) continue;
    is_barren[line] = true;
    const auto accepts_here = [&, line = line](Point point) {
      effort_.Spend(std::ssize(lines) / kLinesInAnOperation);
      const bool is_accepted = accepts(point) && Allows({point, point});
      if (is_accepted) is_barren[line] = false;
      return is_accepted;
    };
    const auto end = NearestOn(lines[line], stops_[stop].place, first_stride, accepts_here);
    if (end) offer(stop, *end);
  }
  return best;
}

std::optional<Polyline> PathFinder::PathWithin(Point goal, double longest) {
  using Way = std::pair<double, uint32_t>;
  std::priority_queue<Way, std::vector<Way>, std::greater<>> ways;
  const auto add_way_through = [&](uint32_t stop) {
    const double length = stops_[stop].distance + Distance(stops_[stop].place, goal);
    if (length <= longest) ways.emplace(length, stop);
  };
  effort_.Spend(std::ssize(stops_) / 2);
  for (uint32_t stop = 0; stop < stops_.size(); ++stop) add_way_through(stop);
  while (!effort_.IsSpent()) {
    if (Frontier() < (ways.empty() ? longest : ways.top().first)) {
      if (FollowLead()) add_way_through(stops_.size() - 1);
      continue;
    }
    if (ways.empty()) break;
    const uint32_t stop = ways.top().second;
    if (Allows({stops_[stop].place, goal})) return PathThrough(stop, goal);
    ways.pop();
  }
  return std::nullopt;
}

}  // namespace skulk
