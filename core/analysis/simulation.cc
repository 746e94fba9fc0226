#include "core/analysis/simulation.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include "core/base/status.h"
#include "core/hiding/lookout.h"
#include "core/hiding/mover.h"

namespace skulk {
namespace {

// Gives a strategy the next step, and never any beyond it.
class Steps {
 public:
  Steps(const SightMap& map, const AnalysisPlan& plan, Strategy strategy, const TableSource& tables)
      : map_(map), plan_(plan), strategy_(strategy), shelf_(tables) {}

  // It lasts until the next call.
  absl::StatusOr<Outlook> OutlookOn(int step, const Context& context) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    shelf_.DropUnused(Lookout::kMostProspects);
    const Timeline& timeline = plan_.timeline;
    const Lookout::Step next = {timeline.SceneAt(step - 1), timeline.SceneAt(step),
                                timeline.ObserversAt(step), timeline.step_seconds()};
    return lookout_.emplace(map_, next, shelf_)
        .OutlookFor({strategy_, plan_.speed, plan_.body.radius, plan_.body.stance});
  }

 private:
  const SightMap& map_;
  const AnalysisPlan& plan_;
  Strategy strategy_;
  TableShelf shelf_;
  std::optional<Lookout> lookout_;
};

}  // namespace

absl::StatusOr<std::vector<Fate>> Simulate(const SightMap& map, const AnalysisPlan& plan,
                                           Strategy strategy, std::span<const Point> starts,
                                           const TableSource& tables, const Context& context,
                                           const HiderVisitor& visit) {
  struct Survivor {
    Point position;
    uint32_t start;
    std::optional<int> course;
  };
  std::vector<Survivor> survivors(starts.size());
  for (uint32_t i = 0; i < starts.size(); ++i) survivors[i] = {starts[i], i};
  std::vector<Fate> fates(starts.size());

  Steps outlooks(map, plan, strategy, tables);
  const int steps = plan.timeline.steps();
  for (int step = 1; step < steps && !survivors.empty(); ++step) {
    SKULK_ASSIGN_OR_RETURN(const Outlook outlook, outlooks.OutlookOn(step, context));
    const auto move_all = [&](const tbb::blocked_range<size_t>& range) {
      Mover mover;
      for (size_t i = range.begin(); i < range.end() && !context.is_cancelled(); ++i) {
        auto& [position, start, course] = survivors[i];
        const Move move = mover.Choose(
            outlook, strategy, {position, plan.body.radius, plan.reach, course}, plan.centering);
        fates[start].survival += move.is_safe ? 1 : 0;
        fates[start].walked += Distance(position, move.to);
        position = move.to;
        course = move.course;
      }
    };
    tbb::parallel_for(tbb::blocked_range<size_t>(0, survivors.size(), 64), move_all);
    std::erase_if(survivors, [&](const Survivor& survivor) {
      return std::cmp_less_equal(fates[survivor.start].survival, step);
    });
    if (visit) {
      for (const Survivor& survivor : survivors) visit(survivor.start, step, survivor.position);
    }
    context.report_progress(static_cast<double>(step + 1) / steps);
  }
  SKULK_RETURN_IF_ERROR(context.CheckCancelled());
  return fates;
}

int64_t SimulationBytes(Strategy strategy, int64_t starts) {
  constexpr int64_t kPerStart = 2 * sizeof(Point) + sizeof(Fate) + 6 * sizeof(uint32_t);
  constexpr int64_t kTables = Lookout::kMostProspects * ValueTable::kMostBytes;
  return starts * kPerStart + (strategy == Strategy::kLookahead ? kTables : 0);
}

absl::StatusOr<Polyline> SimulatePath(const SightMap& map, const AnalysisPlan& plan,
                                      Strategy strategy, Point start, const TableSource& tables,
                                      const Context& context) {
  Polyline path = {start};
  const auto extend = [&](size_t /*start*/, int /*step*/, Point place) { path.push_back(place); };
  SKULK_RETURN_IF_ERROR(
      Simulate(map, plan, strategy, {&start, 1}, tables, context, extend).status());
  return path;
}

}  // namespace skulk
