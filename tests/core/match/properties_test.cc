#include "core/analysis/best_path.h"
#include "core/analysis/simulation.h"
#include "tests/core/match/arena.h"
#include "tests/reference/random_experiments.h"
#include "tests/reference/random_levels.h"
#include "tests/reference/slow_sight.h"
#include "tests/reference/slow_walk.h"

namespace skulk {
namespace {

using reference::Experiment;
using reference::LevelMaker;
using reference::RandomExperiment;

// Every strategy and every option, among temporary barriers and observers of two teams.
void Populate(const Experiment& experiment, LevelMaker& maker, Tick& tick) {
  const double unit = maker.unit();
  tick.regions["pit"] = {{CornersOf({maker.AnyPoint(), maker.AnyPoint()})}};
  for (int i = 0; i < 24; ++i) {
    Npc npc{.id = std::to_string(i),
            .team = i % 5 == 0 ? "guards" : "",
            .position = i % 4 == 0 ? maker.LatticePoint() : maker.AnyPoint(),
            // A fast hider has small tables.
            .speed = 5 * unit,
            .radius = experiment.plan.body.radius,
            .stance = experiment.plan.body.stance,
            .strategy = static_cast<Strategy>(std::min(maker.Pick(2, 9), 6))};
    if (maker.Pick(0, 2) == 0) npc.goal = maker.AnyPoint();
    if (maker.Pick(0, 3) == 0) npc.leash = {maker.AnyPoint(), unit * maker.Pick(2, 8)};
    if (maker.Pick(0, 3) == 0) npc.forbidden_regions = {"pit"};
    if (maker.Pick(0, 3) == 0) npc.reaction_delay = 0.1 * maker.Pick(1, 3);
    if (maker.Pick(0, 3) == 0) npc.known_observers = {{"0"}};
    if (maker.Pick(0, 3) == 0) npc.keep_apart = unit;
    tick.npcs.push_back(npc);
  }
  tick.temporary_barriers = {maker.Temporary(static_cast<BarrierKind>(maker.Pick(1, 3)))};
}

class TickReferee {
 public:
  TickReferee(const Experiment& experiment, const Tick& tick, int step)
      : experiment_(experiment), tick_(tick), step_(step) {}

  void ExpectLegal(const Npc& npc, const NpcMove& move) const {
    Waypoint last = {move.nudged_to.value_or(npc.position), tick_.time};
    EXPECT_LE(Distance(last.position, npc.position),
              npc.radius + 0.02 * experiment_.level->bounds().Diagonal());
    const Fence pit = FenceAround(tick_.regions.at("pit")[0]);
    const bool minds_pit = !npc.forbidden_regions.empty() && !pit.Holds(last.position);
    const bool is_on_leash = npc.leash.Holds(last.position);
    EXPECT_EQ(move.position, move.waypoints.empty() ? last.position : move.waypoints[0].position);
    for (const Waypoint& next : move.waypoints) {
      EXPECT_LE(Distance(last.position, next.position),
                npc.speed * (next.time - last.time) * (1 + 1e-8) + 1e-12);
      for (const int step : {step_, step_ + 1}) {
        const Scene scene = SceneAt(step);
        EXPECT_TRUE(reference::SlowWalker(scene, npc.radius).Allows(last.position, next.position));
      }
      EXPECT_FALSE(minds_pit && pit.Holds(next.position));
      EXPECT_FALSE(is_on_leash && !npc.leash.Holds(next.position));
      last = next;
    }
  }

  void ExpectTrueStatus(const Npc& npc, const NpcMove& move) const {
    const Point from = move.nudged_to.value_or(npc.position);
    EXPECT_EQ(move.ends_hidden, IsHidden(npc, move.position, step_ + 1));
    NpcStatus status = move.position == from ? NpcStatus::kHidden : NpcStatus::kMoving;
    if (!move.ends_hidden) status = NpcStatus::kWillBeSeen;
    EXPECT_EQ(move.status, IsHidden(npc, from, step_) ? status : NpcStatus::kSeen);
  }

 private:
  Scene SceneAt(int step) const {
    return experiment_.plan.timeline.SceneAt(step).WithTemporary(tick_.temporary_barriers);
  }

  bool IsHidden(const Npc& npc, Point place, int step) const {
    const Scene scene = SceneAt(step);
    const auto hostile =
        experiment_.plan.timeline.ObserversAt(step).subspan(npc.team.empty() ? 0 : 1);
    return reference::SlowExposure(experiment_.map, scene, npc.stance, hostile)
        .Hides(place, npc.radius);
  }

  const Experiment& experiment_;
  const Tick& tick_;
  int step_;
};

bool IsSame(const NpcMove& a, const NpcMove& b) {
  const auto parts = [](const Waypoint& waypoint) {
    return std::pair(waypoint.position, waypoint.time);
  };
  return a.status == b.status && a.motive == b.motive && a.position == b.position &&
         std::ranges::equal(a.waypoints, b.waypoints, {}, parts, parts);
}

void ExpectApart(const Tick& tick, std::span<const NpcMove> moves, size_t i) {
  const auto start = [&](size_t j) { return moves[j].nudged_to.value_or(tick.npcs[j].position); };
  for (size_t j = 0; j < moves.size(); ++j) {
    if (j == i || !moves[j].fault.ok() || tick.npcs[j].keep_apart == 0) continue;
    EXPECT_GE(Distance(moves[i].position, moves[j].position) * (1 + 1e-12),
              std::min(Distance(start(i), start(j)), tick.npcs[i].keep_apart));
  }
}

TEST(Tick, MovesAreLegalTruthfulAndTheirOwn) {
  std::map<Motive, int> motives;
  for (uint32_t seed = 0; seed < 40; ++seed) {
    const Experiment experiment = RandomExperiment(seed, 1, 7, seed % 2 == 0 ? 0.25 : 0.05);
    LevelMaker maker(seed);
    Arena arena(experiment.map);
    Populate(experiment, maker, arena.tick);
    for (int step = 0; step < 6; ++step) {
      arena.Replay(experiment.plan.timeline, step);
      arena.tick.observers[0].team = "guards";
      for (TickObserver& observer : arena.tick.observers) observer.pace = 10 * maker.unit();
      const Tick tick = arena.tick;
      const MatchMemory memory = arena.memory;
      const std::vector<NpcMove> moves = arena.Play();
      const TickReferee referee(experiment, tick, step);
      for (size_t i = 0; i < moves.size(); ++i) {
        if (!moves[i].fault.ok()) continue;
        SCOPED_TRACE(fmt::format("seed {} step {} npc {}", seed, step, i));
        ++motives[moves[i].motive];
        referee.ExpectLegal(tick.npcs[i], moves[i]);
        referee.ExpectTrueStatus(tick.npcs[i], moves[i]);
        if (tick.npcs[i].keep_apart > 0) {
          ExpectApart(tick, moves, i);
          continue;
        }
        Tick alone = tick;
        alone.npcs = {tick.npcs[i]};
        const TickResult result =
            PlayTick(experiment.map, alone, memory, nullptr, arena.tables, arena.terrains).value();
        ASSERT_TRUE(IsSame(result.moves[0], moves[i]));
      }
    }
  }
  using enum Motive;
  for (const Motive motive : {kNone, kStrategy, kCover, kGoal, kConfines, kRoom, kDelay}) {
    EXPECT_GT(motives[motive], 10) << static_cast<int>(motive);
  }
}

// Returns how many moves there were.
int ExpectReplays(const Experiment& experiment, Strategy strategy) {
  const AnalysisPlan& plan = experiment.plan;
  Arena arena(experiment.map);
  const Playbook playbook = Playbook::Build(experiment.map, plan, {}).value();
  if (strategy == Strategy::kOptimal) arena.patrol.emplace(plan, playbook);
  const SurvivalPlane survival = experiment.Run().outcomes[1].survival;
  std::vector<Polyline> paths;
  for (int64_t i = 0; i < std::ssize(survival); ++i) {
    const Cell cell = plan.grid.CellOf(i);
    EXPECT_EQ(playbook.FoundAt(cell, 0), survival[i]);
    if (survival[i] == 0 || i % 11 != 0) continue;
    const Point start = plan.grid.Centre(cell);
    Polyline& path = paths.emplace_back();
    if (strategy == Strategy::kOptimal) {
      const auto cells = FindBestPath(experiment.map, plan, cell, survival[i]).value();
      for (const Cell each : cells) path.push_back(plan.grid.Centre(each));
    } else {
      path = SimulatePath(experiment.map, plan, strategy, start, arena.tables).value();
    }
    arena.tick.npcs.push_back({.id = std::to_string(i),
                               .position = start,
                               .speed = plan.speed,
                               .radius = plan.body.radius,
                               .stance = plan.body.stance,
                               .strategy = strategy});
  }
  int count = 0;
  for (int step = 1; step < plan.timeline.steps(); ++step) {
    for (size_t i = paths.size(); i-- > 0;) {
      if (std::cmp_greater(paths[i].size(), step)) continue;
      paths.erase(paths.begin() + i);
      arena.tick.npcs.erase(arena.tick.npcs.begin() + i);
    }
    arena.Replay(plan.timeline, step - 1);
    const std::vector<NpcMove> moves = arena.Play();
    for (size_t i = 0; i < paths.size(); ++i) {
      EXPECT_EQ(moves[i].position, paths[i][step]) << ToString(paths[i][0]) << " at " << step;
      EXPECT_TRUE(moves[i].ends_hidden);
      count += paths[i][step] != paths[i][step - 1] ? 1 : 0;
    }
  }
  return count;
}

TEST(Tick, ReplaysThePathsOfAnAnalysis) {
  using enum Strategy;
  for (const Strategy strategy :
       {kOptimal, kSimpleGreedy, kMaxShadow, kShadowCentering, kHybrid, kLookahead}) {
    int moves = 0;
    for (uint32_t seed = 0; seed < (strategy == kLookahead ? 10U : 30U); ++seed) {
      SCOPED_TRACE(fmt::format("strategy {} seed {}", static_cast<int>(strategy), seed));
      moves += ExpectReplays(RandomExperiment(seed, 2, 8, seed % 2 == 0 ? 0.25 : 0.1), strategy);
    }
    EXPECT_GT(moves, 50);
  }
}

}  // namespace
}  // namespace skulk
