#include "core/analysis/simulation.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include "core/base/status.h"
#include "core/hiding/mover.h"

namespace skulk {
namespace {

// Gives a strategy the next step, and never any beyond it.
class Lookout {
 public:
  Lookout(const SightMap& map, const AnalysisPlan& plan, Strategy strategy)
      : map_(map),
        plan_(plan),
        strategy_(strategy),
        forecaster_(map, plan.reach / plan.timeline.step_seconds(), plan.body.radius,
                    plan.body.stance) {}

  absl::StatusOr<Outlook> On(int step, const Context& context) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    const Timeline& timeline = plan_.timeline;
    return Outlook::Of(map_,
                       {timeline.SceneAt(step - 1), timeline.SceneAt(step),
                        timeline.ObserversAt(step), plan_.body.stance},
                       strategy_, forecaster_, context);
  }

 private:
  const SightMap& map_;
  const AnalysisPlan& plan_;
  Strategy strategy_;
  Forecaster forecaster_;
};

}  // namespace

absl::StatusOr<std::vector<Fate>> Simulate(const SightMap& map, const AnalysisPlan& plan,
                                           Strategy strategy, std::span<const Point> starts,
                                           const Context& context) {
  struct Survivor {
    Point position;
    uint32_t start;
  };
  std::vector<Survivor> survivors(starts.size());
  for (uint32_t i = 0; i < starts.size(); ++i) survivors[i] = {starts[i], i};
  std::vector<Fate> fates(starts.size());

  Lookout lookout(map, plan, strategy);
  const int steps = plan.timeline.steps();
  for (int step = 1; step < steps && !survivors.empty(); ++step) {
    SKULK_ASSIGN_OR_RETURN(const Outlook outlook, lookout.On(step, context));
    const auto move_all = [&](const tbb::blocked_range<size_t>& range) {
      Mover mover(outlook, plan.centering);
      for (size_t i = range.begin(); i < range.end() && !context.is_cancelled(); ++i) {
        auto& [position, start] = survivors[i];
        const Move move = mover.Choose(strategy, {position, plan.body.radius, plan.reach});
        fates[start].survival += move.is_safe ? 1 : 0;
        fates[start].walked += Distance(position, move.to);
        position = move.to;
      }
    };
    tbb::parallel_for(tbb::blocked_range<size_t>(0, survivors.size(), 64), move_all);
    std::erase_if(survivors, [&](const Survivor& survivor) {
      return std::cmp_less_equal(fates[survivor.start].survival, step);
    });
    context.report_progress(static_cast<double>(step + 1) / steps);
  }
  SKULK_RETURN_IF_ERROR(context.CheckCancelled());
  return fates;
}

int64_t SimulationBytes(Strategy strategy, int64_t starts) {
  constexpr int64_t kPerStart = 2 * sizeof(Point) + sizeof(Fate) + 4 * sizeof(uint32_t);
  return starts * kPerStart + (strategy == Strategy::kLookahead ? Forecaster::kMostBytes : 0);
}

absl::StatusOr<Polyline> SimulatePath(const SightMap& map, const AnalysisPlan& plan,
                                      Strategy strategy, Point start, const Context& context) {
  Lookout lookout(map, plan, strategy);
  Polyline path = {start};
  for (int step = 1; step < plan.timeline.steps(); ++step) {
    SKULK_ASSIGN_OR_RETURN(const Outlook outlook, lookout.On(step, context));
    const Move move = Mover(outlook, plan.centering)
                          .Choose(strategy, {path.back(), plan.body.radius, plan.reach});
    if (!move.is_safe) break;
    path.push_back(move.to);
  }
  return path;
}

}  // namespace skulk
