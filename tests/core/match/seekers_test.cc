#include <numeric>

#include "core/perception/network.h"
#include "tests/core/match/arena.h"
#include "tests/reference/random_levels.h"
#include "tests/reference/slow_walk.h"

namespace skulk {
namespace {

using enum SeekerState;

// With one target, who is out of the way until it is placed.
class Manhunt {
 public:
  explicit Manhunt(std::unique_ptr<const Level> compiled) : level(std::move(compiled)) {
    tick.search = {.cell_size = 1, .wants_maps = true};
    tick.targets.push_back({.id = "thief", .position = kAway, .speed = 5});
  }
  explicit Manhunt(std::string_view text) : Manhunt(Compiled(text)) {}

  Seeker& Add(Point place, double heading, const std::string& team = "guards") {
    TickObserver& observer =
        tick.observers.emplace_back(TickObserver{.id = std::to_string(tick.observers.size()),
                                                 .team = team,
                                                 .pose = {place, heading},
                                                 .cone = {90, 8}});
    return observer.seeker.emplace(Seeker{.speed = 5, .knows_map = true});
  }
  const SeekerMove& Play(int ticks = 1) {
    for (int i = 0; i < ticks; ++i) arena.Play();
    return MoveOf(0);
  }
  // The seekers stay as they are.
  const SeekerMove& Hold(int ticks = 1) {
    const std::vector<TickObserver> observers = tick.observers;
    for (int i = 0; i < ticks; ++i) {
      arena.Play();
      tick.observers = observers;
    }
    return MoveOf(0);
  }
  // How many ticks it took; `most` if it never came to that.
  int PlayUntil(SeekerState state, int most) {
    int ticks = 1;
    while (Play().state != state && ticks < most) ++ticks;
    return ticks;
  }
  const SeekerMove& MoveOf(int seeker) const { return arena.hunt.orders[seeker].move; }
  Point Where(int seeker = 0) const { return tick.observers[seeker].pose.position; }
  void Hear(Point place, double radius) { tick.search.evidence.push_back({{place, radius}, 1, 0}); }

  double BeliefIn(const Box& box, int layer = 0) const {
    const SearchMap& shown = arena.hunt.maps[0];
    double sum = 0;
    for (int64_t i = 0; i < shown.grid.Size(); ++i) {
      if (box.Contains(shown.grid.Centre(shown.grid.CellOf(i))))
        sum += shown.layers.at(layer).probabilities[i];
    }
    return sum;
  }
  int64_t Unknown() const { return std::ranges::count(arena.hunt.maps[0].is_unknown, 1); }

  static constexpr Point kAway = {-1000, -1000};

  std::unique_ptr<const Level> level;
  SightMap map{*level};
  Arena arena{map};
  Tick& tick = arena.tick;
};

constexpr std::string_view kYard = R"({"floors": [{"rect": [[0, 0], [40, 20]]}],
  "regions": {"dusk": {"rect": [[0, 10], [40, 20]]}}})";
constexpr std::string_view kRooms = R"({"floors": [{"rect": [[0, 0], [24, 16]]}],
  "barriers": [{"rect": [[7, 0], [9, 12]]}, {"rect": [[15, 4], [17, 16]]}, {"line": [[17, 8], [21.5, 8]]},
               {"line": [[8, 12], [8, 16]], "switch": "door", "starts_off": true}]})";

TEST(Seekers, ExploreThenPursueThenTrackAndFindAgain) {
  Manhunt hunt(kRooms);
  hunt.Add({2, 2}, 0).knows_map = false;
  hunt.tick.targets[0].position = {12, 3};
  EXPECT_EQ(hunt.Play().state, kExploring);
  ASSERT_LT(hunt.PlayUntil(kPursuing, 150), 150);
  const double gap = Distance(hunt.Where(), {12, 3});
  EXPECT_EQ(hunt.Play().target, 0);
  EXPECT_NEAR(Distance(hunt.Where(), {12, 3}), gap - 1, 1e-9);

  hunt.tick.targets[0].position = {19, 6};
  EXPECT_EQ(hunt.Play().state, kTracking);
  EXPECT_NEAR(hunt.BeliefIn({{8, 0}, {16, 7}}), 1, 1e-5);
  EXPECT_LT(hunt.PlayUntil(kPursuing, 60), 60);
}

// The paper's seeker was stuck once it had seen everything.
TEST(Seekers, GoOnLookingEverywhereOnceAllIsExplored) {
  for (const Point hideout :
       {Point{0.5, 0.5}, Point{23.5, 15.5}, Point{9.2, 0.2}, Point{17.2, 8.2}}) {
    Manhunt hunt(kRooms);
    hunt.Add({2, 2}, 0).knows_map = false;
    hunt.Play();
    EXPECT_GT(hunt.Unknown(), 300);
    hunt.Play(250);
    EXPECT_EQ(hunt.Unknown(), 0);
    hunt.tick.targets[0].position = hideout;
    EXPECT_LT(hunt.PlayUntil(kPursuing, 400), 400) << ToString(hideout);
  }
}

TEST(Seekers, GoRoundAWindowThoughThatLosesSightOfTheTarget) {
  Manhunt hunt(R"({"floors": [{"rect": [[0, 0], [20, 12]]}], "barriers": [
    {"line": [[6, 0], [6, 4]], "kind": "movement_only"}, {"line": [[6, 4], [6, 10]]}]})");
  hunt.Add({2, 2}, 0).radius = 0.3;
  hunt.tick.targets[0].position = {8, 2};
  EXPECT_EQ(hunt.Play().state, kPursuing);
  hunt.Play(30);
  EXPECT_LT(Distance(hunt.Where(), {8, 2}), 0.31);
}

TEST(Seekers, DoNotTrembleOutsideAShutDoor) {
  Manhunt hunt(
      R"({"floors": [{"rect": [[0, 0], [20, 12]]}], "barriers": [{"line": [[10, 0], [10, 12]], "switch": "door"}]})");
  Seeker& seeker = hunt.Add({2, 2}, 0);
  seeker.speed = 0.5;
  seeker.give_up_seconds = 1000;
  hunt.Hear({12, 1}, 1);
  hunt.Play();
  hunt.tick.search.evidence.clear();
  int reversals = 0;
  Point last_step;
  for (int tick = 0; tick < 300; ++tick) {
    const Point from = hunt.Where();
    ASSERT_EQ(hunt.Play().state, kTracking);
    if (Dot(hunt.Where() - from, std::exchange(last_step, hunt.Where() - from)) < 0) ++reversals;
  }
  EXPECT_LT(reversals, 15);
}

TEST(Seekers, ExploreUntilTheyAreNearEnoughToNotice) {
  Manhunt hunt(kYard);
  hunt.Add({2, 2}, 0).notices_gradually = true;
  hunt.tick.observers[0].cone.range = 100;
  hunt.tick.perception.attention.max_distance = 10;
  hunt.tick.targets[0].position = {30, 8};
  EXPECT_LT(hunt.PlayUntil(kPursuing, 300), 300);
}

// The paper's seeker tried to walk through walls.
TEST(Seekers, MakeOnlyLegalMovesAndTurns) {
  using reference::LevelMaker;
  int moves = 0;
  for (uint32_t seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    LevelMaker maker(seed);
    Manhunt hunt(maker.Compiled(LevelMaker::Contents::kEveryKind));
    hunt.tick.temporary_barriers = {maker.Temporary(BarrierKind::kWall)};
    hunt.tick.search.cell_size = 0.7 * maker.unit();
    hunt.tick.targets[0].speed.reset();
    const Scene scene = Scene(*hunt.level).WithTemporary(hunt.tick.temporary_barriers);
    Seeker& seeker = hunt.Add(maker.AnyPoint(), 0);
    seeker = {.speed = 4 * maker.unit(),
              .radius = seed % 2 * 0.2 * maker.unit(),
              .turn_rate = 200,
              .tactic = static_cast<Tactic>(seed % 3),
              .knows_map = seed % 5 == 0};
    hunt.tick.observers[0].cone.range = 5 * maker.unit();
    const reference::SlowWalker slow(scene, seeker.radius);
    if (!scene.IsClear(hunt.Where()) || !slow.Allows(hunt.Where(), hunt.Where())) continue;
    for (int step = 0; step < 60; ++step) {
      if (step % 15 == 5) hunt.Hear(maker.AnyPoint(), maker.unit());
      if (step % 15 == 12) hunt.tick.targets[0].position = maker.AnyPoint();
      const Pose before = hunt.tick.observers[0].pose;
      const SeekerMove& move = hunt.Play();
      ASSERT_NE(move.state, kInvalid);
      ASSERT_TRUE(slow.Allows(before.position, move.way[0]));
      ASSERT_TRUE(slow.Allows(move.way));
      ASSERT_LE(Distance(before.position, move.way[0]), 0.8 * maker.unit() * (1 + 1e-6));
      ASSERT_LE(std::abs(std::remainder(move.heading - before.heading, 360)), 40 + 1e-9);
      for (const SearchMap::Layer& layer : hunt.arena.hunt.maps[0].layers) {
        ASSERT_NEAR(std::accumulate(layer.probabilities.begin(), layer.probabilities.end(), 0.0), 1,
                    1e-4);
      }
      moves += move.way[0] != before.position ? 1 : 0;
    }
  }
  EXPECT_GT(moves, 1000);
}

TEST(Seekers, KnowNothingOfWhatTheyHaveNotSeen) {
  Manhunt open(kYard);
  Manhunt walled(
      R"({"floors": [{"rect": [[0, 0], [40, 20]]}], "barriers": [{"rect": [[26, 3], [28, 19]]}]})");
  for (Manhunt* hunt : {&open, &walled}) {
    hunt->Add({2, 10}, 0).knows_map = false;
    hunt->Hear({31, 10}, 1);
  }
  // It heads straight for a wall that it has not seen, and believes just as if there were none.
  while (walled.Where().x < 15) {
    open.tick.observers = walled.tick.observers;
    open.Play();
    walled.Play();
    ASSERT_NEAR(walled.Where().y, 10, 1.5);
    ASSERT_THAT(walled.arena.hunt.maps[0].layers[0].probabilities,
                testing::Pointwise(testing::FloatNear(1e-4),
                                   open.arena.hunt.maps[0].layers[0].probabilities));
  }
  const Box wall = {{26, 3}, {28, 19}};
  EXPECT_GT(walled.BeliefIn(wall), 0.01);
  std::optional<Seeker>& seeker = walled.tick.observers[0].seeker;
  if (seeker) seeker->knows_map = true;
  walled.Play();
  EXPECT_EQ(walled.BeliefIn(wall), 0);
}

TEST(Seekers, BelieveNothingPastAShutDoorOrACrate) {
  const Box west = {{0, 0}, {8, 16}};
  for (const bool has_crate : {false, true}) {
    Manhunt hunt(kRooms);
    hunt.Add({23, 15}, 0);
    hunt.tick.switches["door"] = !has_crate;
    if (has_crate) {
      hunt.tick.temporary_barriers = {
          *TemporaryBarrier::Of(std::array{Point{8.2, 11}, Point{8.2, 17}}, BarrierKind::kWall)};
    }
    hunt.Hear({3, 13}, 1);
    hunt.Hold(60);
    EXPECT_NEAR(hunt.BeliefIn(west), 1, 1e-5);
    hunt.tick.switches.clear();
    hunt.tick.temporary_barriers.clear();
    hunt.Hold(30);
    EXPECT_LT(hunt.BeliefIn(west), 0.9);
  }
}

TEST(Seekers, SpreadABeliefAtTheTargetsSpeedWhateverTheTick) {
  for (const double step : {0.2, 0.025}) {
    Manhunt hunt(kYard);
    hunt.Add({39, 10}, 0);
    hunt.tick.step_seconds = step;
    hunt.tick.targets[0].speed = 2.5;
    hunt.Hear({10.5, 10.5}, 0);
    hunt.Hold(1 + static_cast<int>(std::lround(2 / step)));
    EXPECT_GT(hunt.BeliefIn({{15, 0}, {16, 20}}), 0);
    EXPECT_EQ(hunt.BeliefIn({{16, 0}, {40, 20}}), 0);
  }
}

TEST(Seekers, ClearBeliefInProportionToTheChanceOfNoticing) {
  // The first two are in view, and the last is behind.
  const std::array<Point, 3> places = {{{24.5, 9.5}, {24.5, 11.5}, {10.5, 9.5}}};
  for (const double step : {0.2, 0.05}) {
    Manhunt hunt(kYard);
    hunt.Add({20, 10}, 0);
    hunt.tick.step_seconds = step;
    hunt.tick.targets[0].speed = 0;
    hunt.tick.visibilities = {{{0, 0}, 0}};
    hunt.Hear({20, 10}, 100);
    hunt.Hold();
    // A target that the game calls visible would be noticed, so only regions act from here.
    hunt.tick.visibilities.clear();
    hunt.tick.region_visibility["dusk"] = 0.25;
    hunt.Hold(static_cast<int>(std::lround(0.4 / step)));
    const auto at = [&](Point place) { return hunt.BeliefIn(BoxAround(place, 0.1)); };
    EXPECT_EQ(at(places[0]), 0);
    EXPECT_NEAR(at(places[1]) / at(places[2]), 0.75 * 0.75, 2e-3);
  }
}

TEST(Seekers, TakeTheGamesWordOnVisibility) {
  Manhunt hunt(kYard);
  hunt.Add({20, 10}, 0);
  hunt.tick.targets[0] = {.id = "thief", .position = {24.5, 9.5}, .speed = 0};
  hunt.tick.visibilities = {{{0, 0}, 0}};
  hunt.Hear({20, 10}, 100);
  EXPECT_EQ(hunt.Hold(5).state, kTracking);
  const auto left = [&] {
    return hunt.BeliefIn(BoxAround({24.5, 9.5}, 0.1)) / hunt.BeliefIn(BoxAround({10.5, 9.5}, 0.1));
  };
  EXPECT_EQ(left(), 1);
  hunt.tick.visibilities[0].second = 0.3;
  EXPECT_EQ(hunt.Hold(3).state, kTracking);
  EXPECT_NEAR(left(), 0.7 * 0.7 * 0.7, 1e-3);
  EXPECT_EQ(hunt.Hold().state, kPursuing);
}

TEST(Seekers, NoticeGraduallyByAModelAndWatchMeanwhile) {
  Manhunt hunt(kYard);
  hunt.Add({20, 10}, 0).notices_gradually = true;
  // Its rate is 0.3 for what is in sight.
  const float bias = std::log(0.3F / 0.7F) - 100;
  hunt.tick.perception.network = std::make_shared<const Network>(
      std::vector<Network::Layer>{{Eigen::MatrixXf{{0, 0, 100}}, Eigen::VectorXf{{bias}}}});
  hunt.tick.targets[0] = {.id = "thief", .position = {24, 13}, .speed = 0};
  hunt.Hear({20, 10}, 100);
  const SeekerMove move = hunt.Hold(4);
  EXPECT_EQ(move.state, kTracking);
  EXPECT_NEAR(move.heading, DegreesOf(Point{24, 13} - move.way[0]), 1e-9);
  EXPECT_NEAR(
      hunt.BeliefIn(BoxAround({24.5, 9.5}, 0.1)) / hunt.BeliefIn(BoxAround({10.5, 9.5}, 0.1)),
      0.7 * 0.7 * 0.7, 1e-3);
  EXPECT_EQ(hunt.Hold().state, kPursuing);
}

TEST(Seekers, OfATeamShareAMapUnlessToldNotTo) {
  Manhunt hunt(kYard);
  hunt.Add({20, 10}, 0);
  hunt.Add({2, 2}, 180);
  hunt.Add({2, 4}, 180).keeps_own_map = true;
  hunt.Add({2, 6}, 180, "police");
  hunt.Add({22, 10}, 0, "thieves");
  hunt.tick.targets[0] = {.id = "thief", .team = "thieves", .position = {25, 10}};
  hunt.Play();
  const std::array expected = {kPursuing, kPursuing, kExploring, kExploring, kExploring};
  for (int i = 0; i < 5; ++i) EXPECT_EQ(hunt.MoveOf(i).state, expected[i]) << i;
  ASSERT_EQ(hunt.arena.hunt.maps.size(), 4);
  EXPECT_THAT(hunt.arena.hunt.maps[0].seekers, testing::ElementsAre(0, 1));
}

TEST(Seekers, SplitTheSearch) {
  for (const bool is_separate : {false, true}) {
    for (const bool has_evidence : {false, true}) {
      Manhunt hunt(R"({"floors": [{"rect": [[0, 0], [80, 4]]}]})");
      for (int i = 0; i < 2; ++i) hunt.Add({40, 2}, 90).keeps_own_map = is_separate;
      if (has_evidence) hunt.Hear({40, 2}, 40);
      hunt.Play(25);
      EXPECT_GT(Distance(hunt.Where(0), hunt.Where(1)), 20) << is_separate << has_evidence;
    }
  }
}

TEST(Seekers, KeepABeliefForEachTargetAndTakeOneEach) {
  Manhunt hunt(kYard);
  hunt.Add({20, 10}, 0);
  hunt.Add({20, 10}, 0);
  hunt.tick.targets = {{.id = "north", .position = {25, 14}}, {.id = "south", .position = {26, 6}}};
  hunt.Hold();
  EXPECT_EQ(hunt.MoveOf(0).target, 0);
  EXPECT_EQ(hunt.MoveOf(1).target, 1);

  hunt.tick.targets[1].position = Manhunt::kAway;
  hunt.Hold();
  EXPECT_EQ(hunt.MoveOf(0).state, kPursuing);
  EXPECT_EQ(hunt.MoveOf(1).state, kTracking);
  hunt.tick.targets[0].position = Manhunt::kAway;
  hunt.Hold();
  EXPECT_NEAR(hunt.BeliefIn({{0, 10}, {40, 20}}, 0), 1, 1e-5);
  EXPECT_NEAR(hunt.BeliefIn({{0, 0}, {40, 10}}, 1), 1, 1e-5);

  hunt.tick.targets.erase(hunt.tick.targets.begin());
  hunt.Hold();
  EXPECT_EQ(hunt.arena.hunt.maps[0].layers.size(), 1);
  EXPECT_NEAR(hunt.BeliefIn({{0, 0}, {40, 11}}), 1, 1e-3);
}

TEST(Seekers, WeighEvidence) {
  Manhunt hunt(kYard);
  hunt.Add({20, 10}, 0);
  hunt.Add({20, 10}, 0, "police");
  hunt.tick.targets[0].speed = 0;
  hunt.tick.search.evidence = {{{{5, 5}, 2}, 1, 0, std::vector{Fingerprint("0")}}};
  EXPECT_EQ(hunt.Hold().state, kTracking);
  EXPECT_EQ(hunt.MoveOf(1).state, kExploring);
  // The police take it for a stranger, and the guards for the one whom they lack.
  hunt.tick.search.evidence = {{{{5, 15}, 2}, 0.25}};
  EXPECT_EQ(hunt.Hold().target, 0);
  EXPECT_NEAR(hunt.BeliefIn(BoxAround({5, 5}, 2)), 0.75, 1e-5);
  EXPECT_NEAR(hunt.BeliefIn(BoxAround({5, 15}, 2)), 0.25, 1e-5);
  EXPECT_EQ(hunt.MoveOf(1).state, kTracking);
  EXPECT_EQ(hunt.MoveOf(1).target, std::nullopt);
}

TEST(Seekers, KeepToTheirLeashAndGoBackToIt) {
  Manhunt hunt(kRooms);
  const Disc leash = hunt.Add({12, 3}, 0).leash = {{3, 4}, 3};
  hunt.Play(40);
  for (int step = 0; step < 90; ++step) {
    if (step == 30) hunt.Hear({20, 3}, 2);
    if (step == 60) hunt.tick.targets[0].position = {3, 9};
    hunt.Play();
    ASSERT_TRUE(leash.Holds(hunt.Where())) << step;
  }
  EXPECT_EQ(hunt.MoveOf(0).state, kPursuing);
  EXPECT_LT(Distance(hunt.Where(), {3, 9}), 3);
}

TEST(Seekers, GiveUpEachInItsOwnTime) {
  Manhunt hunt(kYard);
  hunt.Add({20, 10}, 0).give_up_seconds = 0.9;
  hunt.Add({20, 10}, 0).give_up_seconds = 1.9;
  hunt.Hear({5, 5}, 2);
  EXPECT_EQ(hunt.Hold(5).state, kTracking);
  EXPECT_TRUE(hunt.Hold().gave_up);
  EXPECT_FALSE(hunt.Hold().gave_up);
  EXPECT_EQ(hunt.MoveOf(0).state, kExploring);
  EXPECT_EQ(hunt.MoveOf(1).state, kTracking);
  hunt.Hold(4);
  EXPECT_TRUE(hunt.MoveOf(1).gave_up);
  EXPECT_TRUE(hunt.arena.hunt.maps[0].layers.empty());
}

TEST(Seekers, GoRoundAGapThatIsTooNarrowForThem) {
  Manhunt hunt(R"({"floors": [{"rect": [[0, 0], [20, 20]]}],
    "barriers": [{"rect": [[9, 0], [11, 3]]}, {"rect": [[9, 3.6], [11, 16.2]]}, {"rect": [[9, 17.3], [11, 20]]}]})");
  hunt.Add({3, 3}, 0).radius = 0.5;
  hunt.tick.targets[0] = {.id = "thief", .position = {12, 8}, .speed = 0};
  hunt.Hear({12, 8}, 0);
  EXPECT_LT(hunt.PlayUntil(kPursuing, 45), 45);
}

TEST(Seekers, CoarsenTheirMapsToFitTheTokenAndKeepWhatTheyBelieve) {
  Manhunt hunt(kYard);
  hunt.Add({39, 10}, 0);
  hunt.tick.search.cell_size = 0.25;
  hunt.tick.targets[0].speed = 0;
  hunt.Hear({5, 5}, 1);
  hunt.Hold();
  EXPECT_EQ(hunt.arena.memory.search.cell_size, 0.25);
  for (int i = 0; i < 20; ++i) hunt.Add({39, 10}, 0).keeps_own_map = true;
  hunt.Hold();
  EXPECT_EQ(hunt.arena.memory.search.cell_size, 1);
  EXPECT_NEAR(hunt.BeliefIn(BoxAround({5, 5}, 1)), 1, 1e-5);
}

TEST(Seekers, AreHiddenFromAsTheyWillMove) {
  Manhunt hunt(kYard);
  hunt.Add({20, 10}, 0);
  hunt.tick.targets[0].position = {25, 10};
  hunt.tick.npcs = {
      {.id = "still", .position = {28.5, 10}, .speed = 1, .strategy = Strategy::kStandStill}};
  EXPECT_EQ(hunt.arena.Ask().value().moves[0].status, NpcStatus::kWillBeSeen);
  hunt.tick.observers[0].next = hunt.tick.observers[0].pose;
  EXPECT_EQ(hunt.arena.Ask().value().moves[0].status, NpcStatus::kHidden);
}

TEST(Seekers, AtFaultDoNotFailTheRest) {
  Manhunt hunt(kRooms);
  hunt.Add({2, 2}, 0).speed = 0;
  hunt.Add({2, 2}, 0).radius = 30;
  hunt.Add({2, 2}, 0);
  hunt.Play();
  EXPECT_THAT(hunt.arena.hunt.orders[0].fault, IsInvalid("seeker.speed"));
  EXPECT_THAT(hunt.arena.hunt.orders[1].fault, IsInvalid("position: a body of radius 30"));
  EXPECT_EQ(hunt.MoveOf(2).state, kExploring);

  hunt.Hear({2, 2}, -1);
  EXPECT_THAT(hunt.arena.Ask(), IsInvalid("search.evidence[0].radius"));
  hunt.tick.search = {.cell_size = 1e-3};
  EXPECT_THAT(hunt.arena.Ask(), IsTooLarge("search.cell_size"));
}

}  // namespace
}  // namespace skulk
