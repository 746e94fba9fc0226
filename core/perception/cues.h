// What an observer has to go on in noticing a target.
#pragma once

#include <optional>

#include "core/sight/view.h"

namespace skulk {

struct Cues {
  double distance = 0;  // As a share of the greatest that matters, and at most 1.
  double bearing = 0;   // From the heading, 0 to pi. It is 0 for a target at the eye.
  double sight = 0;     // The share of the body that is seen.
};

// A body is judged at so many points, spread evenly across it as the observer sees it.
inline constexpr int kBodyPoints = 9;

// One observer, for any number of targets of the viewer's stance. Both must outlive it.
class Eyes {
 public:
  Eyes(Viewer& viewer, const Observer& observer) : viewer_(viewer), observer_(observer) {}

  // Without the sight, which costs far more.
  Cues Locate(Point target, double max_distance) const;
  // Within the observer's cone and range. Each point is judged exactly.
  double SightOf(Point centre, double radius);

 private:
  bool Sees(Point point);

  Viewer& viewer_;
  const Observer& observer_;
  Point ahead_ = DirectionOf(observer_.heading);
  std::optional<View> view_;
};

}  // namespace skulk
