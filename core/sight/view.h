// What one observer sees, through its cone and within its range.
#pragma once

#include <span>
#include <vector>

#include "core/sight/observer.h"
#include "core/sight/viewer.h"

namespace skulk {

// A thin triangle of the view, before the range cuts it.
struct Sector {
  Segment right;  // Exact directions from the eye.
  Segment left;
  Segment wall;
  Segment seen;  // The part of the wall between the two rays, rounded.
};

// A piece of a view's boundary, which has the view on its left.
struct BoundaryPiece {
  enum class Kind { kRay, kWall, kArc };

  Kind kind = Kind::kRay;
  Segment ends;  // An arc follows the range's circle, turning left through under a half turn.
  Segment wall;  // The whole of the wall, for a piece along one.
};

class View {
 public:
  View(Viewer& viewer, const Observer& observer);

  Point eye() const { return eye_; }
  double range() const { return range_; }
  std::span<const Sector> sectors() const { return sectors_; }

  // Takes away what lies behind an edge that has the eye on its left; any other edge does nothing.
  // Where it crosses a wall, the crossing is rounded.
  void Occlude(const Segment& edge);

  // Exact; the boundary counts.
  bool Contains(Point point) const;
  // Whether the view reaches the range's circle in the direction of `point`. In doubles.
  bool ReachesRangeTowards(Point point) const;

  // With the true circle for the range.
  double Area() const;
  // Closed loops, one after another; several only where the eye is at a point where walls touch.
  std::vector<BoundaryPiece> Boundary() const { return BoundaryWithin(range_); }
  // The boundary of a polygon that is the view wherever it is within range.
  std::vector<BoundaryPiece> BoundaryIgnoringRange() const { return BoundaryWithin(kInfinity); }

 private:
  // Keeps the directions met on turning left from `right` to `left`.
  void KeepArc(const Segment& right, const Segment& left);
  void Occlude(const TemporaryBarrier& barrier, Stance stance);
  // The edge must span the sector.
  void Occlude(size_t index, const Segment& edge);
  void SplitAt(const Segment& direction);
  // The last sector to begin at or before a direction, going round from +x.
  size_t SectorAt(const Segment& direction) const;
  bool AnySectorHolds(const Segment& direction, Point point) const;
  std::vector<BoundaryPiece> BoundaryWithin(double range) const;

  Point eye_;
  double range_;
  std::vector<Sector> sectors_;  // By the angle of their right rays.
};

// With each arc as chords that stray from it by at most `tolerance` of the range.
std::vector<BoundaryPiece> FlattenedBoundary(const View& view, double tolerance);

// The same answer as View::Contains, at the cost of one line instead of the whole view.
bool Sees(Viewer& viewer, const Observer& observer, Point target);

}  // namespace skulk
