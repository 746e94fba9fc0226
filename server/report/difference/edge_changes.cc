#include "server/report/difference/edge_changes.h"

#include <array>
#include <map>

#include "core/base/status.h"
#include "core/geometry/predicates.h"

namespace skulk {
namespace {

// Each then runs from its lesser end, so that all directions lie within half a turn.
void Normalise(std::vector<Segment>& edges) {
  for (Segment& edge : edges) edge = std::min(edge, edge.Reversed());
  std::ranges::sort(edges);
}

// Normalised edges are equivalent if they lie on one line.
struct LineOrder {
  bool operator()(const Segment& a, const Segment& b) const {
    const int turn = Turn(a, b);
    return turn != 0 ? turn > 0 : Side(a, b.from) > 0;
  }
};

// Along one line: by how much the new edges' lead over the old ones changes at each point.
using Line = std::map<Point, int>;

void AddStretches(const Line& line, EdgeChanges& changes) {
  int lead = 0;
  Point start;
  for (const auto& [point, change] : line) {
    const int before = std::exchange(lead, lead + change);
    if ((before <=> 0) == (lead <=> 0)) continue;
    if (before != 0) (before > 0 ? changes.added : changes.removed).push_back({start, point});
    start = point;
  }
}

// A coarse grid, in which the squares that edges pass through form clusters.
class Clusters {
 public:
  explicit Clusters(const Box& area)
      : area_(area), side_(area.Diagonal() / kSquaresAlongDiagonal) {}

  void Add(const Segment& edge) {
    const Segment within = {area_.Clamp(edge.from), area_.Clamp(edge.to)};
    const int strides = 1 + static_cast<int>(2 * Length(within.Direction()) / side_);
    for (int i = 0; i <= strides; ++i) {
      clusters_[SquareAt(within.from + within.Direction() * i / strides)] = kUnnumbered;
    }
  }

  // Of an edge that was added, once all have been. They are numbered from 0 as they are asked for.
  int Of(const Segment& edge) {
    const int square = SquareAt(edge.from);
    if (clusters_[square] == kUnnumbered) Flood(square, count_++);
    return clusters_[square];
  }

 private:
  static constexpr int kSquaresAlongDiagonal = 100;
  static constexpr int kWidth = kSquaresAlongDiagonal + 3;  // With a border of empty squares.
  static constexpr int kEmpty = -1;
  static constexpr int kUnnumbered = -2;

  int SquareAt(Point point) const {
    const Point place = (area_.Clamp(point) - area_.min) / side_;
    return (1 + static_cast<int>(place.y)) * kWidth + 1 + static_cast<int>(place.x);
  }

  void Flood(int seed, int cluster) {
    for (std::vector<int> pending = {seed}; !pending.empty();) {
      const int square = pending.back();
      pending.pop_back();
      if (clusters_[square] != kUnnumbered) continue;
      clusters_[square] = cluster;
      for (const int row : {square - kWidth, square, square + kWidth}) {
        pending.insert(pending.end(), {row - 1, row, row + 1});
      }
    }
  }

  Box area_;
  double side_;
  std::vector<int> clusters_ = std::vector<int>(kWidth * kWidth, kEmpty);
  int count_ = 0;
};

constexpr std::array kBothLists = {&EdgeChanges::added, &EdgeChanges::removed};

}  // namespace

Box EdgeChanges::Bounds() const {
  Box bounds;
  for (const auto list : kBothLists) {
    for (const Segment& edge : this->*list) {
      bounds.Add(edge.from);
      bounds.Add(edge.to);
    }
  }
  return bounds;
}

void EdgeChanges::Append(const EdgeChanges& other) {
  for (const auto list : kBothLists)
    std::ranges::copy(other.*list, std::back_inserter(this->*list));
}

absl::StatusOr<EdgeChanges> CompareEdges(std::vector<Segment> before, std::vector<Segment> after,
                                         const Context& context) {
  // Most edges are in both lists just as they are, and need no geometry.
  Normalise(before);
  SKULK_RETURN_IF_ERROR(context.CheckCancelled());
  Normalise(after);
  EdgeChanges unmatched;
  std::ranges::set_difference(after, before, std::back_inserter(unmatched.added));
  std::ranges::set_difference(before, after, std::back_inserter(unmatched.removed));

  EdgeChanges changes;
  std::map<Segment, Line, LineOrder> lines;
  for (const auto list : kBothLists) {
    const int sign = list == &EdgeChanges::added ? 1 : -1;
    for (const Segment& edge : unmatched.*list) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      if (edge.from == edge.to) {
        (changes.*list).push_back(edge);
      } else {
        Line& line = lines[edge];
        line[edge.from] += sign;
        line[edge.to] -= sign;
      }
    }
  }
  for (const auto& entry : lines) AddStretches(entry.second, changes);
  return changes;
}

absl::StatusOr<std::vector<EdgeChanges>> GroupNearby(const EdgeChanges& changes, const Box& area,
                                                     const Context& context) {
  Clusters clusters(area);
  for (const auto list : kBothLists) {
    for (const Segment& edge : changes.*list) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      clusters.Add(edge);
    }
  }
  std::vector<EdgeChanges> groups;
  for (const auto list : kBothLists) {
    for (const Segment& edge : changes.*list) {
      const int cluster = clusters.Of(edge);
      if (cluster == std::ssize(groups)) groups.emplace_back();
      (groups[cluster].*list).push_back(edge);
    }
  }
  return groups;
}

}  // namespace skulk
