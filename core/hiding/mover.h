// One step of each reactive strategy, for analyses and for ticks alike.
#pragma once

#include <optional>

#include "core/hiding/appraiser.h"
#include "core/hiding/strategy.h"
#include "core/hiding/vicinity.h"

namespace skulk {

// A hider's move depends on nothing but the outlook and that hider. A mover serves the outlooks of
// one Lookout, and keeps its buffers from one hider to the next, so each thread needs its own.
class Mover {
 public:
  // `strategy` must be reactive, and the one that the outlook was made for.
  Move Choose(const Outlook& outlook, Strategy strategy, const Hider& hider,
              const CenteringWeights& weights = {});

  // Where lookahead would go on to from the aim of its move, if the observers got no further.
  std::optional<Point> StrideAfter(const Outlook& outlook, const Hider& hider, const Move& move);

 private:
  Viewer& ViewerFor(const Outlook& outlook);

  Vicinity vicinity_;
  Appraiser appraiser_;
  std::optional<Viewer> viewer_;
};

}  // namespace skulk
