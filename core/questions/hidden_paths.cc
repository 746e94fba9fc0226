#include "core/questions/hidden_paths.h"

#include "core/analysis/starts.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/grid/distance_field.h"
#include "core/questions/least_walk.h"
#include "core/questions/path_search.h"

namespace skulk {
namespace {

// Each of these three tries the ends that it would like, the best first.

std::vector<Place> LongestWay(const StepGraph& graph, Cell start, PathSearch& search) {
  for (int step = static_cast<int>(search.reachable().size()) - 1; !search.GaveUp(); --step) {
    std::vector<Place> ends = search.reachable()[step].List();
    std::ranges::stable_sort(ends, {},
                             [&](Place end) { return SquaredLength(graph.CellOf(end) - start); });
    for (const Place end : ends) {
      if (std::vector<Place> way = search.WayTo(step, end); !way.empty()) return way;
    }
  }
  return {};
}

std::vector<Place> EarliestWay(const PlaceSet& ends, int last_step, PathSearch& search) {
  for (int step = 0; step <= last_step && !search.GaveUp(); ++step) {
    for (const Place end : (search.reachable()[step] & ends).List()) {
      if (std::vector<Place> way = search.WayTo(step, end); !way.empty()) return way;
    }
  }
  return {};
}

std::vector<Place> NearestWay(const StepGraph& graph, const DistanceField& from_goal, int last_step,
                              PathSearch& search) {
  PlaceSet ever(graph.end());
  for (const PlaceSet& reached : search.reachable().first(last_step + 1)) ever = ever | reached;
  std::vector<Place> places = ever.List();
  const auto distance_of = [&](Place place) { return from_goal.SquaredAt(graph.CellOf(place)); };
  std::ranges::stable_sort(places, {}, distance_of);
  for (auto first = places.begin(); first != places.end() && !search.GaveUp();) {
    const auto last =
        std::ranges::upper_bound(first, places.end(), distance_of(*first), {}, distance_of);
    for (int step = 0; step <= last_step; ++step) {
      for (const Place end : std::span(first, last)) {
        if (std::vector<Place> way = search.WayTo(step, end); !way.empty()) return way;
      }
    }
    first = last;
  }
  return {};
}

class Pathfinding {
 public:
  Pathfinding(const SightMap& map, Board& board)
      : board_(board),
        grid_(board.grid()),
        timeline_(board.timeline()),
        glimpses_(map, timeline_, board.body().radius, board.body().stance) {}

  absl::StatusOr<HiddenPath> Find(const PlannedPath& planned, const Context& context) {
    CellSet open = board_.cells();
    open.Remove(board_.ClosedAt(0));
    const std::optional<Cell> start =
        NearestCell(planned.from, open, timeline_.SceneAt(0), board_.body().radius);
    Canvas canvas(grid_);
    open.Remove(board_.ExposedAt(0, canvas, context));
    if (!start) return HiddenPath{PathEnd::kNoRoom};
    if (!open.Contains(*start)) return HiddenPath{PathEnd::kSeenAtStart};

    HiddenPath path;
    if (planned.question.kind == PathKind::kLeastWalking) {
      SKULK_ASSIGN_OR_RETURN(const std::vector<Cell> cells,
                             FindLeastWalkFrom(*start, board_, context));
      for (const Cell cell : cells) path.places.push_back(grid_.Centre(cell));
    } else {
      if (!graph_) {
        SKULK_ASSIGN_OR_RETURN(StepGraph graph, StepGraph::Of(board_, open, context));
        graph_ = std::make_unique<StepGraph>(std::move(graph));
      }
      SKULK_ASSIGN_OR_RETURN(path, Search(planned, *start, planned.question.strict, context));
      if (path.places.empty()) {
        SKULK_ASSIGN_OR_RETURN(path, Search(planned, *start, /*is_strict=*/false, context));
        path.cut_short = true;
      }
    }
    if (planned.question.kind != PathKind::kEarliestArrival) {
      path.end = std::ssize(path.places) == timeline_.steps() ? PathEnd::kLasts : PathEnd::kFound;
    }
    path.seen_between_steps = FirstGlimpseOf(path.places, context);
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    context.report_progress(1);
    return path;
  }

 private:
  // It has no places if the search gave up.
  absl::StatusOr<HiddenPath> Search(const PlannedPath& planned, Cell start, bool is_strict,
                                    const Context& context) {
    const StepGraph& graph = *graph_;
    SKULK_ASSIGN_OR_RETURN(std::vector<PlaceSet> reachable,
                           graph.FindReachable(graph.PlaceOf(start), context));
    PathSearch search(graph, std::move(reachable), PathSearch::Time::kForwards,
                      is_strict ? &glimpses_ : nullptr,
                      is_strict ? planned.question.work_budget : INT64_MAX, context);
    HiddenPath path;
    const std::vector<Place> way = planned.question.kind == PathKind::kLongestLived
                                       ? LongestWay(graph, start, search)
                                       : WayToGoal(planned, search, path);
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    for (const Place place : way) path.places.push_back(grid_.Centre(graph.CellOf(place)));
    return path;
  }

  // Says in `path` how it ends.
  std::vector<Place> WayToGoal(const PlannedPath& planned, PathSearch& search,
                               HiddenPath& path) const {
    const double deadline = planned.question.deadline.value_or(timeline_.Duration());
    const int last_step =
        static_cast<int>(std::min(deadline / timeline_.step_seconds() + 1e-9,
                                  static_cast<double>(search.reachable().size() - 1)));
    const CellSet goal = GoalOf(planned);
    path.end = PathEnd::kFallsShort;
    if (goal.Count() == 0) return search.reachable()[0].List();

    PlaceSet ends(graph_->end());
    goal.ForEach([&](Cell cell) { ends.Add(graph_->PlaceOf(cell)); });
    if (std::vector<Place> way = EarliestWay(ends, last_step, search); !way.empty()) {
      path.end = PathEnd::kArrives;
      path.seconds_to_spare = std::max(
          TidyProduct(deadline - timeline_.TimeOf(static_cast<int>(way.size()) - 1), 1), 0.0);
      return way;
    }
    const DistanceField from_goal(goal);
    std::vector<Place> way = NearestWay(*graph_, from_goal, last_step, search);
    if (!way.empty()) {
      path.distance_left =
          grid_.cell_size * std::sqrt(from_goal.SquaredAt(graph_->CellOf(way.back())));
    }
    return way;
  }

  CellSet GoalOf(const PlannedPath& planned) const {
    CellSet goal = planned.to_region ? CellsIn(*planned.to_region, grid_) : CellSet(grid_);
    goal.KeepOnly(board_.cells());
    if (!planned.to) return goal;
    if (const std::optional<Cell> cell =
            NearestCell(*planned.to, board_.cells(), Scene::CommonTo(timeline_.scenes()),
                        board_.body().radius)) {
      goal.Add(*cell);
    }
    return goal;
  }

  std::optional<double> FirstGlimpseOf(const Polyline& places, const Context& context) {
    for (int step = 0; step + 1 < std::ssize(places) && !context.is_cancelled(); ++step) {
      if (const auto share = glimpses_.FirstDuring(step, {places[step], places[step + 1]})) {
        return (step + *share) * timeline_.step_seconds();
      }
    }
    return std::nullopt;
  }

  Board& board_;
  const Grid& grid_;
  const Timeline& timeline_;
  Glimpses glimpses_;
  std::unique_ptr<StepGraph> graph_;  // Once a search needs it.
};

// A name is a point's if it can be.
absl::StatusOr<GivenRegion> RegionOfGoal(const PathQuestion& question,
                                         const LevelDefinition& level) {
  const auto* name = std::get_if<std::string>(&question.to);
  if (name == nullptr || level.points.contains(*name)) return question.to_region;
  if (level.regions.contains(*name)) return GivenRegion(*name);
  std::vector<std::string> known;
  known.reserve(level.points.size() + level.regions.size());
  for (const auto& entry : level.points) known.push_back(entry.first);
  for (const auto& entry : level.regions) known.push_back(entry.first);
  return Within("to_name: ", UnknownName("point or region", *name, known));
}

}  // namespace

absl::StatusOr<PlannedPath> PlanPath(const PathQuestion& question, const Timeline& timeline,
                                     const Budgets& budgets, const Context& context) {
  SKULK_RETURN_IF_ERROR(CheckLength("name", question.name));
  SKULK_RETURN_IF_ERROR(CheckNotNegative("deadline", question.deadline.value_or(0)));
  if (question.strict && question.kind == PathKind::kLeastWalking) {
    return InvalidArgument("strict: is not for the least walking; ask for the longest-lived path");
  }
  SKULK_ASSIGN_OR_RETURN(const std::optional<Point> from,
                         FindStandingPoint("from", question.from, timeline.SceneAt(0)));
  if (!from) return InvalidArgument("from: give a point, or the name of one");

  const Level& level = timeline.level();
  SKULK_ASSIGN_OR_RETURN(const GivenRegion region, RegionOfGoal(question, level.definition()));
  const bool names_region = std::holds_alternative<std::string>(region);
  PlannedPath planned = {question, *from};
  SKULK_ASSIGN_OR_RETURN(planned.to,
                         FindStandingPoint("to", names_region ? GivenPoint() : question.to,
                                           Scene::WithSwitchesOff(level)));
  SKULK_ASSIGN_OR_RETURN(planned.to_region,
                         CompileRegion("to_region", region, level, budgets, context));
  const bool has_goal = planned.to || planned.to_region;
  if (question.kind == PathKind::kEarliestArrival) {
    if (!has_goal) return InvalidArgument("to: give a point or a region to arrive at");
  } else if (has_goal || question.deadline) {
    return InvalidArgument("kind: only the earliest arrival has a goal or a deadline");
  }
  return planned;
}

absl::StatusOr<std::vector<HiddenPath>> FindHiddenPaths(const SightMap& map,
                                                        std::span<const PlannedPath> paths,
                                                        Board& board, const Context& context) {
  Pathfinding pathfinding(map, board);
  Stages stages(context, std::ssize(paths));
  std::vector<HiddenPath> found;
  for (const PlannedPath& planned : paths) {
    SKULK_ASSIGN_OR_RETURN(HiddenPath path, pathfinding.Find(planned, stages.Next()));
    found.push_back(std::move(path));
  }
  return found;
}

int64_t HiddenPathBytes(const AnalysisPlan& plan, const PathQuestion& question) {
  if (question.kind == PathKind::kLeastWalking) {
    return Glimpses::kMostBytes + LeastWalkBytes(plan.grid, plan.offsets);
  }
  // What is reached takes no more than the graph, and the nearest approach a few numbers a cell.
  return Glimpses::kMostBytes + 2 * StepGraph::BytesFor(plan.timeline, plan.grid, plan.offsets) +
         PathSearch::BytesFor(plan.timeline.steps(), plan.offsets) +
         plan.grid.Size() * int64_t{3 * sizeof(int64_t)};
}

}  // namespace skulk
