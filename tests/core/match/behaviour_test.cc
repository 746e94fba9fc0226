#include "core/analysis/analysis.h"
#include "tests/core/match/arena.h"

namespace skulk {
namespace {

using testing::Contains;
using testing::Each;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

auto Has(NpcStatus status) { return Field(&NpcMove::status, status); }
auto Has(Motive motive) { return Field(&NpcMove::motive, motive); }

// A hall with a block in the middle, and a door that can shut off the way north of it.
class Hall : public testing::Test {
 protected:
  Npc& Add(Point position, Strategy strategy = Strategy::kLookahead) {
    return tick.npcs.emplace_back(Npc{.id = std::to_string(tick.npcs.size()),
                                      .position = position,
                                      .speed = 4,
                                      .radius = 0.25,
                                      .strategy = strategy});
  }
  TickObserver& Watch(Point position, Point velocity = {}) {
    return tick.observers.emplace_back(
        TickObserver{.id = "guard" + std::to_string(tick.observers.size()),
                     .pose = {position},
                     .velocity = velocity});
  }
  NpcMove Answer() const { return arena.Ask().value().moves[0]; }
  Point Where() const { return tick.npcs[0].position; }
  CoverResult Cover(const SpotQuery& query) {
    tick.step_seconds = 0;
    return FindCover(map, tick, query, arena.tables).value();
  }

  std::unique_ptr<const Level> level = Compiled(R"({
    "floors": [{"rect": [[0, 0], [12, 12]]}],
    "barriers": [{"rect": [[4, 4], [8, 8]]},
                 {"line": [[6, 8], [6, 12]], "switch": "door", "starts_off": true}],
    "regions": {"north": {"rect": [[0, 8], [12, 12]]}}})");
  SightMap map{*level};
  Arena arena{map};
  Tick& tick = arena.tick;
};

TEST_F(Hall, OneBadNpcDoesNotFailTheRest) {
  Watch({1, 6});
  Add({10, 6});
  Add({6, 6});
  Add({10, 6}).speed = 0;
  Add({NAN, 6});
  Add({10, 6}).id = "0";
  Add({10, 6}).forbidden_regions = {"moat"};
  const std::vector<NpcMove> moves = arena.Play();
  EXPECT_TRUE(moves[0].ends_hidden);
  EXPECT_THAT(std::span(moves).subspan(1), Each(Has(NpcStatus::kInvalid)));
  EXPECT_THAT(moves[1].fault, IsInvalid("position: a body of radius 0.25 fits neither at (6, 6)"));
  EXPECT_THAT(moves[2].fault, IsInvalid("speed: got 0"));
  EXPECT_THAT(moves[3].fault, IsInvalid("position.x: got nan"));
  EXPECT_THAT(moves[4].fault, IsInvalid("id: an earlier NPC is \"0\" too"));
  EXPECT_THAT(moves[5].fault, IsInvalid("has no region named \"moat\"; it has \"north\""));
}

TEST_F(Hall, WhatIsSlightlyInAWallIsMovedOut) {
  Watch({4.01, 6});
  Add({7.99, 6}, Strategy::kMaxShadow);
  const NpcMove move = arena.Play()[0];
  EXPECT_NEAR(move.nudged_to.value_or(Point()).x, 8.25, 1e-3);
  EXPECT_EQ(move.status, NpcStatus::kHidden);
  ASSERT_EQ(arena.warnings.size(), 1);
  EXPECT_THAT(arena.warnings[0].message, HasSubstr("observers[0].position: moved out of a wall"));
  tick.observers[0].pose.position = {4.1, 6};
  EXPECT_THAT(arena.Ask(), IsInvalid("observers[0].position: (4.1, 6) is inside a wall"));
  tick.nudge = 0.2;
  EXPECT_TRUE(arena.Ask().ok());
}

TEST_F(Hall, WhoIsSeenRunsForTheNearestCover) {
  Watch({0.5, 6});
  for (const Strategy strategy : {Strategy::kLookahead, Strategy::kSimpleGreedy}) {
    tick.npcs.clear();
    Add({3, 5}, strategy);
    const std::vector<NpcMove> moves = arena.PlayFor(1.2);
    EXPECT_THAT(moves[0], testing::AllOf(Has(NpcStatus::kSeen), Has(Motive::kCover)));
    EXPECT_LT(moves[0].waypoints.back().position.y, 4);
    EXPECT_THAT(moves.back().status, testing::AnyOf(NpcStatus::kHidden, NpcStatus::kMoving));
  }
}

TEST_F(Hall, SmokeIsCoverAndACrateIsInTheWay) {
  Watch({0.5, 2});
  Add({10, 2}, Strategy::kMaxShadow);
  EXPECT_EQ(Answer().status, NpcStatus::kSeen);
  tick.temporary_barriers = {
      TemporaryBarrier::Of(CornersOf({{10.5, 1}, {12, 3}}), BarrierKind::kSightOnly).value()};
  EXPECT_EQ(arena.PlayFor(0.6).back().status, NpcStatus::kHidden);
  EXPECT_GT(Where().x, 10.75);
  tick.temporary_barriers = {
      TemporaryBarrier::Of(CornersOf({{9, 1}, {10, 3}}), BarrierKind::kWall).value()};
  tick.observers.clear();
  tick.npcs[0].goal = {1, 2};
  EXPECT_GT(std::abs(Answer().position.y - Where().y), 0.3);
}

TEST_F(Hall, ItHidesOnlyFromOtherTeamsThatItKnowsOf) {
  Watch({1, 1}).team = "red";
  Npc& npc = Add({6, 2});
  EXPECT_THAT(Answer(), Has(Motive::kCover));
  npc.known_observers = {{"guard7"}};
  EXPECT_THAT(Answer(), testing::AllOf(Has(NpcStatus::kSeen), Has(Motive::kNone)));
  npc.known_observers = {{"guard0"}};
  EXPECT_THAT(Answer(), Has(Motive::kCover));
  npc.team = "red";
  EXPECT_THAT(Answer(), Has(NpcStatus::kHidden));
}

TEST_F(Hall, TheNextStepIsGivenOrPredicted) {
  TickObserver& guard = Watch({2, 2});
  Add({9, 7.5}, Strategy::kStandStill);
  EXPECT_THAT(Answer(), Has(NpcStatus::kHidden));
  guard.velocity = {35, 0};
  EXPECT_THAT(Answer(), Has(NpcStatus::kWillBeSeen));
  guard.age = 0.2;
  EXPECT_THAT(Answer(), Has(NpcStatus::kSeen));
  guard = {.pose = {{2, 2}}, .next = Pose{{9, 2}}};
  EXPECT_THAT(Answer(), Has(NpcStatus::kWillBeSeen));
  guard = {.pose = {{9, 2}, 0}, .cone = {90}, .turn_rate = 400};
  EXPECT_THAT(Answer(), Has(NpcStatus::kWillBeSeen));
  guard = {.pose = {{1, 2}}};
  arena.Play();
  guard.pose.position = {5, 2};
  EXPECT_THAT(Answer(), Has(NpcStatus::kWillBeSeen)) << "from where it was at the last tick";
}

TEST_F(Hall, EventsAreRememberedAndSwitchesAreNot) {
  Watch({1, 10});
  Add({11, 10}, Strategy::kStandStill);
  tick.events = {{0.1, "door", true}};
  const NpcMove move = arena.Play()[0];
  EXPECT_TRUE(move.status == NpcStatus::kSeen && move.ends_hidden);
  EXPECT_THAT(arena.Play()[0], Has(NpcStatus::kHidden));
  tick.switches = {{"door", false}};
  EXPECT_THAT(arena.Play()[0], Has(NpcStatus::kSeen));
  tick.switches.clear();
  EXPECT_THAT(arena.Play()[0], Has(NpcStatus::kHidden));
  tick.events = {{9, "door", true}};
  EXPECT_THAT(arena.Ask(), IsInvalid("events[0].time: 9 is after this tick's step ends"));
  tick.events.clear();
  tick.time = 0;
  EXPECT_THAT(arena.Play()[0], Has(NpcStatus::kHidden));
  EXPECT_EQ(arena.warnings.at(0).code, TickWarning::Code::kMemoryReset);
}

TEST_F(Hall, AGoalIsReachedRoundWhatIsSeen) {
  for (const double step : {0.2, 1.0 / 60}) {
    for (const Strategy strategy : {Strategy::kLookahead, Strategy::kHybrid}) {
      tick = {.time = tick.time, .step_seconds = step};
      // It sees across the short way, south of the block.
      TickObserver& guard = Watch({6, 3.9});
      guard.pose.heading = -90;
      guard.cone.field_of_view = 45;
      Add({1, 3}, strategy).goal = {11, 5};
      EXPECT_THAT(arena.PlayFor(6), Not(Contains(Has(NpcStatus::kSeen))));
      EXPECT_EQ(Where(), (Point{11, 5})) << step;
    }
  }
}

TEST_F(Hall, ItWaitsWhileEveryWayToItsGoalIsSeen) {
  tick.switches = {{"door", true}};
  TickObserver& guard = Watch({6, 3.9});
  guard.pose.heading = -90;
  guard.cone.field_of_view = 90;
  Add({1, 6}, Strategy::kMaxShadow).goal = {11, 5};
  EXPECT_THAT(arena.PlayFor(3).back(), Has(NpcStatus::kHidden));
  EXPECT_LT(Where().x, 6);
  tick.switches.clear();
  arena.PlayFor(5);
  EXPECT_EQ(Where(), (Point{11, 5}));
}

TEST_F(Hall, ConfinesComeBeforeHiding) {
  Watch({1, 11});
  Npc& npc = Add({10, 11});
  npc.forbidden_regions = {"north"};
  EXPECT_THAT(Answer(), Has(Motive::kConfines));
  arena.PlayFor(1);
  EXPECT_LT(Where().y, 8);
  npc.leash = {{1, 2}, 0.5};
  EXPECT_THAT(arena.PlayFor(5).back(), testing::AllOf(Has(NpcStatus::kSeen), Has(Motive::kNone)));
  EXPECT_TRUE(npc.leash.Holds(Where()));
}

TEST_F(Hall, AReactionTakesItsDelayAtAnyRate) {
  Watch({1, 1});
  for (const double step : {0.1, 0.02}) {
    tick.step_seconds = step;
    tick.npcs.clear();
    arena.Play();
    Add({6, 2}).reaction_delay = 0.5;
    EXPECT_THAT(arena.PlayFor(0.5), Each(Has(Motive::kDelay)));
    EXPECT_EQ(Where(), (Point{6, 2}));
    EXPECT_THAT(arena.PlayFor(0.3), Each(Has(Motive::kCover)));
  }
}

TEST_F(Hall, NpcsSpreadOutAndPassEachOther) {
  tick.step_seconds = 0.05;
  for (int i = 0; i < 5; ++i) Add({10, 6}).keep_apart = 0.7;
  Watch({1, 6});
  arena.PlayFor(2);
  for (const Npc& a : tick.npcs) {
    for (const Npc& b : tick.npcs) EXPECT_TRUE(&a == &b || Distance(a.position, b.position) >= 0.7);
  }
  tick = {.time = tick.time, .step_seconds = 0.05};
  Add({1, 2}).goal = {11, 2};
  Add({11, 2}).goal = {1, 2};
  tick.npcs[0].keep_apart = tick.npcs[1].keep_apart = 1;
  arena.PlayFor(4);
  EXPECT_EQ(Where(), (Point{11, 2}));
}

TEST_F(Hall, NobodyDithersBetweenEqualSpots) {
  for (const Strategy strategy : {Strategy::kLookahead, Strategy::kHybrid}) {
    // All is alike to the north and to the south, and the guard sways by a hair.
    tick = {.time = tick.time, .step_seconds = 1.0 / 60};
    TickObserver& guard = Watch({1, 6});
    for (const Point start : {Point{3, 6}, Point{8.5, 6}, Point{11.5, 6}}) Add(start, strategy);
    std::vector<Point> last(tick.npcs.size());
    int reversals = 0;
    for (int frame = 0; frame < 600; ++frame) {
      guard.velocity = {0, frame % 2 == 0 ? 0.01 : -0.01};
      const std::vector<Npc> before = tick.npcs;
      arena.Play();
      for (size_t i = 0; i < before.size(); ++i) {
        const Point move = tick.npcs[i].position - before[i].position;
        reversals += Dot(move, last[i]) < -0.5 * Length(move) * Length(last[i]) ? 1 : 0;
        if (move != Point()) last[i] = move;
      }
    }
    EXPECT_LE(reversals, 3) << static_cast<int>(strategy);
  }
}

TEST_F(Hall, WhoIsSeenDoesNotRunAlongWithASweepingCone) {
  tick.step_seconds = 1.0 / 60;
  TickObserver& guard = Watch({2, 1});
  guard.cone.field_of_view = 45;
  guard.turn_rate = -90;
  guard.pose.heading = 112;
  Add({2, 8});
  int seen = 0;
  for (int frame = 0; frame < 60; ++frame, guard.pose.heading -= 1.5) {
    seen += arena.Play()[0].status == NpcStatus::kSeen ? 1 : 0;
  }
  EXPECT_LT(seen, 30) << "the cone passes one who stands still in half a second";
}

TEST_F(Hall, ItGoesRoundOthersWhoStandInItsWay) {
  tick.step_seconds = 0.05;
  Add({1, 2}).goal = {11, 2};
  tick.npcs[0].keep_apart = 0.6;
  for (const double y : {1.6, 2.4}) Add({5, y}, Strategy::kStandStill);
  arena.PlayFor(4);
  EXPECT_EQ(Where(), (Point{11, 2}));
}

TEST_F(Hall, WhatCannotBeReachedIsApproached) {
  Npc& npc = Add({1, 1});
  const auto ends_near = [&](Point place) {
    arena.PlayFor(5);
    return Distance(Where(), place) < 0.01;
  };
  npc.goal = {7.5, 6};
  EXPECT_TRUE(ends_near({8.25, 6}));
  npc.goal = {2, 11};
  npc.forbidden_regions = {"north"};
  EXPECT_TRUE(ends_near({2, 8}));
  npc.leash = {{2, 3}, 2};
  EXPECT_TRUE(ends_near({2, 5}));
  npc.goal.reset();
  npc.leash = {{7.5, 6}, 1};
  arena.PlayFor(5);
  EXPECT_TRUE(npc.leash.Holds(Where()));
}

TEST_F(Hall, ItLeavesRegionsThatAdjoin) {
  tick.regions["strips"] = {{CornersOf({{-1, -1}, {1, 13}})}, {CornersOf({{1, -1}, {3, 13}})}};
  Add({0.5, 2}).forbidden_regions = {"strips"};
  arena.PlayFor(1);
  EXPECT_GT(Where().x, 3);
}

TEST_F(Hall, ACratePushesFartherThanAWall) {
  tick.temporary_barriers = {
      TemporaryBarrier::Of(CornersOf({{1, 1}, {2, 2}}), BarrierKind::kWall).value()};
  Watch({1.7, 1.5});
  Add({1.3, 1.5}, Strategy::kStandStill);
  EXPECT_NEAR(Answer().position.x, 0.75, 1e-3);
}

TEST(Maze, AGoalTooFarForTheBudgetIsReachedInStages) {
  LevelDefinition maze = {.floors = {{CornersOf({{0, 0}, {40, 40}})}}};
  for (int column = 1; column < 20; ++column) {
    for (int row = 1; row < 20; ++row) {
      const Point corner = Point(2 * column, 2 * row + column % 2);
      maze.barriers.emplace_back().shape = Polygon{CornersOf({corner, corner + Point{0.5, 0.5}})};
    }
  }
  maze.barriers.emplace_back().shape = Polyline{{21, 0}, {21, 38.7}};
  const auto level = Level::Compile(maze).value();
  const SightMap map(*level);
  Arena arena(map);
  arena.tick.work_budget = 10'000;
  arena.tick.npcs = {
      {.id = "a", .position = {19, 1}, .speed = 4, .radius = 0.2, .goal = Point{23, 1}}};
  EXPECT_TRUE(arena.PlayFor(40)[0].was_cut_short);
  EXPECT_EQ(arena.tick.npcs[0].position, (Point{23, 1}));
}

TEST_F(Hall, ASmallBudgetCutsASearchShort) {
  Add({1, 6}).goal = {11, 6};
  EXPECT_FALSE(Answer().was_cut_short);
  tick.work_budget = 5;
  EXPECT_TRUE(Answer().was_cut_short);
  tick.work_budget = 2 * kMaxWorkInTick;
  EXPECT_THAT(arena.Ask(), IsTooLarge("work_budget"));
}

TEST_F(Hall, AKnownPatrolGivesOptimalMovesAtAnyRateUntilItIsLeft) {
  const Polyline route = {{2, 2}, {10, 2}, {10, 10}, {2, 10}, {2, 2}};
  AnalysisSpec spec = {.scenario = {{{route, 4}}}, .body = {0.25}, .speed = 4};
  const AnalysisPlan plan = PlanAnalysis(*level, spec, {}).value();
  const Playbook playbook = Playbook::Build(map, plan, {}).value();
  arena.patrol.emplace(plan, playbook);
  for (const double step : {0.04, 0.15, 0.4}) {
    spec.scenario.step_seconds = step;
    const Timeline frames = Timeline::Plan(*level, spec.scenario).value();
    arena.memory = {};
    tick.npcs.clear();
    Add({9.03, 9.01}, Strategy::kOptimal);
    std::vector<NpcMove> moves;
    for (int frame = 0; frame + 2 < frames.steps(); ++frame) {
      arena.Replay(frames, frame);
      moves.push_back(arena.Play()[0]);
      EXPECT_TRUE(moves.back().ends_hidden && arena.warnings.empty()) << step << " " << frame;
    }
    EXPECT_GT(std::ranges::count(moves, Motive::kKnownPatrol, &NpcMove::motive), moves.size() / 2);
  }
  arena.memory = {};
  arena.Replay(plan.timeline, 3);
  tick.observers[0].pose.position = {2, 6};
  EXPECT_THAT(arena.Play()[0], Not(Has(Motive::kKnownPatrol)));
  EXPECT_THAT(arena.warnings.at(0).message, HasSubstr("known_patrol: observers[0] is over"));
}

TEST_F(Hall, TheBestSpotsAreHiddenApartAndInOrder) {
  Watch({1, 6});
  Add({3, 2});
  const std::vector<Spot> spots = Cover({.count = 3, .most_seconds = 10, .separation = 2}).spots;
  ASSERT_EQ(spots.size(), 3);
  EXPECT_TRUE(std::ranges::is_sorted(spots, std::greater(), &Spot::score));
  for (const Spot& spot : spots) {
    EXPECT_TRUE(spot.is_hidden && spot.path.front() == Where() && spot.path.back() == spot.place);
    EXPECT_DOUBLE_EQ(spot.seconds, Length(spot.path) / 4);
    EXPECT_TRUE(&spot == spots.data() || Distance(spot.place, spots[0].place) >= 2);
  }
  EXPECT_THAT(Cover({.count = 3, .most_seconds = 0.1}).spots, testing::IsEmpty());
}

TEST_F(Hall, TheGamesOwnSpotsAreRanked) {
  Watch({1, 6});
  Add({3, 2}).forbidden_regions = {"north"};
  const std::vector<Spot> spots =
      Cover({.count = 9, .most_seconds = 10, .candidates = {{1, 1}, {9, 9}, {11, 2}, {6, 6}}})
          .spots;
  ASSERT_EQ(spots.size(), 4);
  EXPECT_EQ(spots[0].candidate, 2);
  // The view's edge crosses y = 2 at x = 7, at a slope of 2 in 3.
  EXPECT_NEAR(spots[0].seen_share, (4 + 0.25 * std::sqrt(13) / 2) / 8, 0.005);
  EXPECT_TRUE(spots[1].score == 0 && !spots[1].is_hidden && !spots[1].path.empty());
  EXPECT_TRUE(spots[2].score == 0 && spots[2].is_hidden && spots[2].path.empty());
}

TEST_F(Hall, WarmingFindsEveryTableThatAMatchNeeds) {
  Watch({1, 6}).cone = {100, 7};
  Add({10, 6});
  Add({10, 6}).speed = 4.1;
  const std::vector<TableKey> keys = TablesFor(*level, tick).value();
  EXPECT_EQ(keys.size(), 5);
  arena.tables = [&](const TableKey& key) -> absl::StatusOr<SharedTable> {
    EXPECT_THAT(keys, Contains(key));
    return absl::CancelledError();
  };
  for (int power = -50; power < 50; ++power) {
    tick.observers[0].velocity = {0, std::pow(1.1, power)};
    EXPECT_TRUE(absl::IsCancelled(arena.Ask().status()));
  }
}

}  // namespace
}  // namespace skulk
