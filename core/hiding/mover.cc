#include "core/hiding/mover.h"

#include "core/hiding/centering.h"
#include "core/hiding/lookahead.h"

namespace skulk {

Move Mover::Choose(const Outlook& outlook, Strategy strategy, const Hider& hider,
                   const CenteringWeights& weights) {
  vicinity_.Reset(outlook, hider);
  std::optional<Point> target;
  if (strategy == Strategy::kLookahead) {
    if (const auto move = MostPromisingMove(outlook, hider, vicinity_, appraiser_)) return *move;
    // A gap between the points that it tried may still be safe.
    target = vicinity_.MiddleOfLongestSafeArc();
    if (!target) target = vicinity_.NearestSafePoint();
    return {target.value_or(hider.position), target.has_value()};
  }

  if (hider.errand && vicinity_.IsHidden(hider.errand->step)) return {hider.errand->step, true};
  const bool is_safe = vicinity_.IsSafeToStay();
  if (is_safe && hider.errand) return {hider.position, true};
  if (strategy == Strategy::kShadowCentering || (strategy == Strategy::kHybrid && is_safe)) {
    target = DeepestSafePoint(outlook, hider, weights, vicinity_, ViewerFor(outlook));
  } else if (!is_safe) {
    target = strategy == Strategy::kSimpleGreedy ? vicinity_.NearestSafePoint()
                                                 : vicinity_.MiddleOfLongestSafeArc();
  }
  return {target.value_or(hider.position), is_safe || target.has_value()};
}

std::optional<Point> Mover::StrideAfter(const Outlook& outlook, const Hider& hider,
                                        const Move& move) {
  Outlook ahead = outlook;
  ahead.exposure = outlook.exposure_ahead;
  ahead.steps_in_stride = 1;
  const Hider there = {move.aim.value_or(move.to), hider.radius,
                       hider.reach * outlook.steps_in_stride, move.course, hider.confines};
  vicinity_.Reset(ahead, there);
  return MostPromisingMove(ahead, there, vicinity_, appraiser_).value_or(Move()).aim;
}

Viewer& Mover::ViewerFor(const Outlook& outlook) {
  if (viewer_ && viewer_->stance() == outlook.stance) return *viewer_;
  return viewer_.emplace(*outlook.map, *outlook.scenes.front(), outlook.stance);
}

}  // namespace skulk
