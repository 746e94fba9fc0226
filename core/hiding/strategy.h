#pragma once

#include "core/base/numbers.h"
#include "core/base/status.h"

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

inline absl::Status Validate(const CenteringWeights& weights) {
  SKULK_RETURN_IF_ERROR(CheckFinite("nearest_edge", weights.nearest_edge));
  SKULK_RETURN_IF_ERROR(CheckFinite("farthest_edge", weights.farthest_edge));
  return CheckFinite("nearest_vertex", weights.nearest_vertex);
}

}  // namespace skulk
