// Shortest paths for a body, at any angle.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <queue>
#include <vector>

#include "core/navigation/bends.h"

namespace skulk {

// One search from one place, where the body must fit. It goes round the nearest other bodies as if
// they stood still. Each path begins at that place. Once the effort is spent the search ends, and
// gives the best that it has.
class PathFinder {
 public:
  PathFinder(Walker& walker, const Confines& confines, Point start, double radius, Effort& effort);

  // Or, if it cannot be reached, to the place nearest to it that the search came by. It must be the
  // finder's only search.
  Polyline PathTo(Point goal);

  // To the nearest place on one of the lines that `accepts`. Each line is tried at its nearest
  // point and then at doubling distances from `first_stride` on, so a short stretch far along one
  // can be missed. It must be the finder's only search.
  std::optional<Polyline> PathToNearest(std::span<const Segment> lines, double first_stride,
                                        absl::FunctionRef<bool(Point)> accepts,
                                        double longest = kInfinity);

  // For many goals: the search is kept from one to the next. Nothing unless the goal is reached
  // within `longest`.
  std::optional<Polyline> PathWithin(Point goal, double longest);

 private:
  // The start or a bend, with the shortest way to it.
  struct Stop {
    Point place;
    double distance;
    uint32_t previous;
    uint32_t bend;
  };
  struct Lead {
    double estimate;
    uint32_t stop;
    uint32_t bend;

    friend auto operator<=>(const Lead&, const Lead&) = default;
  };

  bool Allows(const Segment& move);
  // No stop still to be found has a smaller estimate.
  double Frontier();
  // Tries the most promising lead. True if that adds a stop.
  bool FollowLead();
  void AddLeadsFrom(uint32_t stop);
  Polyline PathThrough(uint32_t stop, Point end) const;
  std::optional<Point> NearestOn(const Segment& line, Point from, double first_stride,
                                 absl::FunctionRef<bool(Point)> accepts);

  Walker& walker_;
  Confines confines_;
  double radius_;
  Effort& effort_;
  Bends bends_;
  std::optional<Point> aim_;
  std::vector<Stop> stops_;
  uint32_t stops_with_leads_ = 0;
  std::vector<bool> is_settled_;  // By bend.
  std::priority_queue<Lead, std::vector<Lead>, std::greater<>> leads_;
};

}  // namespace skulk
