#include "core/hiding/outlook.h"

#include "core/base/status.h"
#include "core/sight/coverage.h"

namespace skulk {

absl::StatusOr<Outlook> Outlook::Of(const SightMap& map, const Step& step, Strategy strategy,
                                    Forecaster& forecaster, const Context& context) {
  Viewer viewer(map, step.next, step.stance);
  Outlook outlook(Exposure(viewer, step.observers));
  outlook.scenes_ = {&step.next};
  if (step.now.switches_on() != step.next.switches_on()) outlook.scenes_.push_back(&step.now);
  if (strategy == Strategy::kLookahead) {
    SKULK_ASSIGN_OR_RETURN(outlook.prospects_,
                           forecaster.Against(step.observers, step.next, context));
  }
  if (strategy != Strategy::kShadowCentering && strategy != Strategy::kHybrid) return outlook;

  SKULK_ASSIGN_OR_RETURN(Coverage coverage,
                         FindCoverage(viewer, step.observers, {.with_shadows = true}, context));
  auto level =
      Level::Compile({.floors = std::move(coverage.shadows)}, Budgets::Unlimited(), context);
  // Such a level is invalid only for having no floor.
  if (absl::IsInvalidArgument(level.status())) return outlook;
  SKULK_RETURN_IF_ERROR(level.status());
  outlook.shadows_ = std::make_unique<const Shadows>(*std::move(level));
  return outlook;
}

}  // namespace skulk
