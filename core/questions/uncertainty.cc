#include "core/questions/uncertainty.h"

#include <random>

#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {
namespace {

absl::Status Validate(const Uncertainty& uncertainty) {
  const auto& [alternatives, variations, speed_spread, pause_spread, delay_spread] = uncertainty;
  SKULK_RETURN_IF_ERROR(CheckShare("speed_spread", speed_spread, 0.9));
  SKULK_RETURN_IF_ERROR(CheckShare("pause_spread", pause_spread));
  SKULK_RETURN_IF_ERROR(CheckNotNegative("delay_spread", delay_spread));
  const bool has_spread = speed_spread + pause_spread + delay_spread > 0;
  if (has_spread && variations == 0) return InvalidArgument("variations: say how many to draw");
  if (!has_spread && variations > 0) {
    return InvalidArgument("variations: they would all be alike; give a spread");
  }
  const int64_t runs = (std::ssize(alternatives) + 1) * std::max<int64_t>(variations, 1);
  if (runs <= kMaxUncertainRuns) return absl::OkStatus();
  return TooLarge("variations: with the alternatives they make {} runs; the limit is {}", runs,
                  kMaxUncertainRuns);
}

Scenario Varied(Scenario scenario, const Uncertainty& uncertainty, std::mt19937_64& random) {
  // The standard's distributions differ from one library to the next.
  const auto draw = [&](double spread) {
    return (std::ldexp(static_cast<double>(random() >> 11), -52) - 1) * spread;
  };
  for (Patrol& patrol : scenario.patrols) {
    const double factor = 1 + draw(uncertainty.speed_spread);
    if (patrol.speed) {
      *patrol.speed *= factor;
    } else {
      patrol.point_seconds = patrol.point_seconds.value_or(scenario.step_seconds) / factor;
    }
    patrol.delay += draw(uncertainty.delay_spread);
    for (Pause& pause : patrol.pauses) pause.seconds *= 1 + draw(uncertainty.pause_spread);
  }
  return scenario;
}

}  // namespace

absl::StatusOr<std::vector<AnalysisPlan>> PlanRuns(const Uncertainty& uncertainty,
                                                   const Scenario& own, const AnalysisPlan& base,
                                                   const Context& context) {
  SKULK_RETURN_IF_ERROR(Validate(uncertainty));
  Replanner replanner(base, context);
  std::mt19937_64 random(base.crowds.seed);
  std::vector<AnalysisPlan> runs;
  for (size_t i = 0; i <= uncertainty.alternatives.size(); ++i) {
    const Scenario& scenario = i == 0 ? own : uncertainty.alternatives[i - 1].scenario;
    const std::string field =
        i == 0 ? "variations: in one of them, " : fmt::format("alternatives[{}].scenario.", i - 1);
    for (int64_t run = 0; run < std::max<int64_t>(uncertainty.variations, 1); ++run) {
      absl::StatusOr<AnalysisPlan> plan =
          replanner.PlanFor(Varied(scenario, uncertainty, random), base.speed);
      SKULK_RETURN_IF_ERROR(Within(field, plan.status()));
      runs.push_back(*std::move(plan));
    }
  }
  return runs;
}

absl::StatusOr<UncertainOutcomes> RunAll(const SightMap& map, std::span<const AnalysisPlan> runs,
                                         const TableSource& tables, const Context& context) {
  // The maps count runs until the end.
  UncertainOutcomes all = {.runs = std::ssize(runs)};
  for (const Strategy strategy : runs[0].strategies) {
    all.outcomes.push_back(
        {strategy, std::vector<uint32_t>(runs.size() + 1), CellMap(runs[0].grid.Size(), kNoValue)});
  }
  Stages stages(context, all.runs);
  for (const AnalysisPlan& plan : runs) {
    SKULK_ASSIGN_OR_RETURN(const AnalysisResult result,
                           RunAnalysis(map, plan, tables, stages.Next()));
    for (size_t i = 0; i < all.outcomes.size(); ++i) {
      CellMap& counts = all.outcomes[i].shares;
      std::ranges::transform(counts, result.outcomes[i].survival, counts.begin(),
                             [&](float count, uint32_t survival) {
                               if (survival == 0) return count;
                               const bool lasts = std::cmp_equal(survival, plan.timeline.steps());
                               return std::fmax(count, 0.0F) + (lasts ? 1.0F : 0.0F);
                             });
    }
  }
  for (UncertainOutcome& outcome : all.outcomes) {
    all.starts = 0;
    for (float& count : outcome.shares) {
      if (std::isnan(count)) continue;
      ++all.starts;
      ++outcome.starts_by_runs_survived[static_cast<size_t>(count)];
      count /= static_cast<float>(all.runs);
    }
  }
  return all;
}

}  // namespace skulk
