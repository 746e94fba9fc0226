#include "core/geometry/noding.h"

#include <CGAL/Box_intersection_d/Box_with_info_d.h>
#include <CGAL/box_intersection_d.h>

#include <array>

#include "core/base/status.h"
#include "core/geometry/predicates.h"

namespace skulk {
namespace {

using StrokeBox = CGAL::Box_intersection_d::Box_with_info_d<double, 2, uint32_t>;

// Bending a stroke can make it cross a neighbour, so the search repeats; seldom more than twice.
constexpr int kMaxRounds = 64;

// CGAL's box search can be left only by an exception.
struct Abandoned {
  absl::Status status;
};

struct Split {
  uint32_t stroke;
  Point point;
};

// One search for the places where strokes meet away from their ends.
class SplitFinder {
 public:
  SplitFinder(const std::vector<Stroke>& strokes, int round, int64_t max_crossings,
              const Context& context)
      : strokes_(strokes), round_(round), max_crossings_(max_crossings), context_(context) {}

  absl::Status Search() {
    std::vector<StrokeBox> boxes;
    boxes.reserve(strokes_.size());
    for (uint32_t i = 0; i < strokes_.size(); ++i) {
      const auto& [from, to] = strokes_[i].segment;
      boxes.emplace_back(CGAL::Bbox_2(std::min(from.x, to.x), std::min(from.y, to.y),
                                      std::max(from.x, to.x), std::max(from.y, to.y)),
                         i);
    }
    constexpr std::ptrdiff_t kScanBelow = 1000;
    try {
      CGAL::box_self_intersection_d(
          boxes.begin(), boxes.end(),
          [this](const StrokeBox& a, const StrokeBox& b) {
            Meet(std::min(a.info(), b.info()), std::max(a.info(), b.info()));
          },
          kScanBelow);
    } catch (const Abandoned& abandoned) {
      return abandoned.status;
    }
    std::ranges::sort(crossing_pairs_);
    return absl::OkStatus();
  }

  // Constructs the crossing points only now that their number is known to be within the budget.
  absl::StatusOr<std::vector<Split>> TakeSplits(std::vector<Crossing>& crossings) {
    for (const auto& [first, second] : crossing_pairs_) {
      SKULK_RETURN_IF_ERROR(context_.CheckCancelled());
      const Segment& a = strokes_[first].segment;
      const Segment& b = strokes_[second].segment;
      const Point point = CrossingPoint(a, b);
      splits_.push_back({first, point});
      splits_.push_back({second, point});
      if (round_ == 0) crossings.push_back({point, strokes_[first].owner, strokes_[second].owner});
    }
    return std::move(splits_);
  }

  bool FoundCrossing() const { return !crossing_pairs_.empty(); }

 private:
  void Meet(uint32_t first, uint32_t second) {
    if (++pairs_tested_ % 65536 == 0 && context_.is_cancelled()) {
      throw Abandoned{context_.CheckCancelled()};
    }
    const Segment& a = strokes_[first].segment;
    const Segment& b = strokes_[second].segment;
    if (CrossProperly(a, b)) {
      crossing_pairs_.emplace_back(first, second);
    } else {
      // Strokes that overlap must share their vertices, or they would bend apart at a crossing.
      for (const Point end : {b.from, b.to}) {
        if (IsBetween(a, end)) splits_.push_back({first, end});
      }
      for (const Point end : {a.from, a.to}) {
        if (IsBetween(b, end)) splits_.push_back({second, end});
      }
    }
    if (std::ssize(crossing_pairs_) > max_crossings_ ||
        std::ssize(splits_) > 4 * (max_crossings_ + std::ssize(strokes_))) {
      throw Abandoned{TooLarge(
          "edges cross or overlap more than {} times; merge overlapping barriers, or raise "
          "--max-crossings",
          max_crossings_)};
    }
  }

  // A crossing that rounding caused goes to an end close by, as new points could cause more.
  Point CrossingPoint(const Segment& a, const Segment& b) const {
    const Point point = RoundedIntersection(a, b.from, b);
    if (round_ == 0) return point;
    const Point end = std::ranges::min(std::array{a.from, a.to, b.from, b.to}, {},
                                       [&](Point p) { return std::pair(Distance(p, point), p); });
    Box box;
    for (const Point p : {a.from, a.to, b.from, b.to}) box.Add(p);
    const double close = std::ldexp(box.Magnitude(), std::min(round_, 12) - 51);
    const Segment& other = end == a.from || end == a.to ? b : a;
    return SquaredDistance(other, end) <= close * close ? end : point;
  }

  const std::vector<Stroke>& strokes_;
  int round_;
  int64_t max_crossings_;
  const Context& context_;
  int64_t pairs_tested_ = 0;
  std::vector<std::pair<uint32_t, uint32_t>> crossing_pairs_;
  std::vector<Split> splits_;
};

// Orders points along a segment the same way whichever way it runs.
std::pair<double, double> Progress(const Segment& segment, Point point) {
  const Point direction = segment.Direction();
  const double x = direction.x < 0 ? -point.x : point.x;
  const double y = direction.y < 0 ? -point.y : point.y;
  return std::abs(direction.x) >= std::abs(direction.y) ? std::pair(x, y) : std::pair(y, x);
}

std::vector<Stroke> Apply(const std::vector<Stroke>& strokes, std::vector<Split> splits) {
  std::ranges::sort(splits, {}, [&](const Split& split) {
    return std::pair(split.stroke, Progress(strokes[split.stroke].segment, split.point));
  });
  std::vector<Stroke> pieces;
  pieces.reserve(strokes.size() + splits.size());
  auto split = splits.begin();
  for (uint32_t i = 0; i < strokes.size(); ++i) {
    const auto& [segment, owner] = strokes[i];
    Point from = segment.from;
    for (; split != splits.end() && split->stroke == i; ++split) {
      if (split->point == from || split->point == segment.from || split->point == segment.to) {
        continue;
      }
      pieces.push_back({{from, split->point}, owner});
      from = split->point;
    }
    pieces.push_back({{from, segment.to}, owner});
  }
  return pieces;
}

}  // namespace

absl::StatusOr<std::vector<Crossing>> SplitAtCrossings(std::vector<Stroke>& strokes,
                                                       int64_t max_crossings,
                                                       const Context& context) {
  std::vector<Crossing> crossings;
  for (int round = 0;; ++round) {
    SplitFinder finder(strokes, round, max_crossings, context);
    SKULK_RETURN_IF_ERROR(finder.Search());
    if (!finder.FoundCrossing()) return crossings;
    SKULK_ASSIGN_OR_RETURN(std::vector<Split> splits, finder.TakeSplits(crossings));
    if (round == kMaxRounds) {
      return InvalidArgument(
          "edges near {} cross too closely for doubles to tell apart; round the coordinates there",
          ToString(splits.back().point));
    }
    strokes = Apply(strokes, std::move(splits));
  }
}

}  // namespace skulk
