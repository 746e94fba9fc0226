#pragma once

namespace skulk {

// docs/strategies.md defines each.
enum class Strategy {
  kStandStill,
  kOptimal,
  kSimpleGreedy,
  kMaxShadow,
  kShadowCentering,
  kHybrid,
  kLookahead
};

// Whether it moves in the plane, a step at a time, knowing only the observers' next step.
inline bool IsReactive(Strategy strategy) { return strategy > Strategy::kOptimal; }

struct CenteringWeights {
  double nearest_edge = 1.0;
  double farthest_edge = 0.5;
  double nearest_vertex = 0.2;
};

}  // namespace skulk
