// One step of each reactive strategy.
#pragma once

#include <optional>

#include "core/hiding/appraiser.h"
#include "core/hiding/outlook.h"
#include "core/hiding/strategy.h"
#include "core/navigation/surroundings.h"

namespace skulk {

struct Hider {
  Point position;
  double radius = 0;
  double reach = 0;
};

struct Move {
  Point to;
  bool is_safe = false;  // Legal, and hidden at the next step. If no move is, the hider stays.
};

// A hider's move depends on nothing but the outlook and that hider. A mover keeps its buffers from
// one hider to the next, so each thread needs its own.
class Mover {
 public:
  explicit Mover(const Outlook& outlook, const CenteringWeights& weights = {});

  // `strategy` must be reactive.
  Move Choose(Strategy strategy, const Hider& hider);

 private:
  bool IsSafeToStay();
  void LookAround();
  // The degrees, from `first` on, for which a point on the circle fares as the one at `first` does.
  struct Stretch {
    bool is_safe;
    int end;
  };
  Stretch StretchFrom(int first, double distance) const;

  std::optional<Point> NearestSafePoint();
  std::optional<Point> MiddleOfLongestSafeArc();
  std::optional<Point> DeepestSafePoint();
  std::optional<Point> MostPromisingSafePoint();

  const Outlook& outlook_;
  CenteringWeights weights_;
  std::optional<Viewer> shadow_viewer_;
  Hider hider_;
  Surroundings surroundings_;
  Exposure::Patch patch_;
  Appraiser appraiser_;
};

}  // namespace skulk
