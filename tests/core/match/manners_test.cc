// What a player would find stupid, though each move is legal: trembling, stacking, giving up early.
#include "core/base/dice.h"
#include "tests/core/match/arena.h"

namespace skulk {
namespace {

constexpr std::string_view kShelves = R"({"floors": [{"rect": [[0, 0], [24, 16]]}],
  "barriers": [{"rect": [[3, 3], [9, 4.5]]}, {"rect": [[15, 11.5], [21, 13]]}]})";
constexpr std::string_view kBareRoom = R"({"floors": [{"rect": [[9, 5], [15, 11]]}]})";
constexpr double kBody = 0.3;

// Counts the changes that undo the one before.
class Jitter {
 public:
  void Add(Point change) {
    count_ += Dot(change, last_) < -0.5 * Length(change) * Length(last_) ? 1 : 0;
    last_ = change;
  }
  int count() const { return count_; }

 private:
  Point last_;
  int count_ = 0;
};

class Playtest {
 public:
  explicit Playtest(std::string_view text, double step = 1.0 / 30) : level(Compiled(text)) {
    tick.step_seconds = step;
    tick.search.cell_size = 1;
  }

  TickObserver& AddSeeker(Point place, Point facing, const Disc& leash = {}) {
    return tick.observers.emplace_back(TickObserver{
        .id = std::to_string(tick.observers.size()),
        .team = "guards",
        .pose = {place, DegreesOf(facing - place)},
        .cone = {80, 9},
        .seeker = Seeker{.speed = 2.2, .radius = kBody, .knows_map = true, .leash = leash}});
  }
  void AddTarget(Point place) {
    tick.targets.push_back({.id = "thief", .position = place, .radius = kBody});
  }
  Npc& AddNpc(Point place, Strategy strategy) {
    return tick.npcs.emplace_back(
        Npc{.id = "thief", .position = place, .speed = 3.5, .radius = kBody, .strategy = strategy});
  }

  int TicksIn(double seconds) const { return std::lround(seconds / tick.step_seconds); }
  Point SeekerAt(size_t index) const { return tick.observers[index].pose.position; }
  double LeastGap() const {
    double least = kInfinity;
    for (size_t i = 0; i < tick.observers.size(); ++i) {
      for (size_t j = 0; j < i; ++j) least = std::min(least, Distance(SeekerAt(i), SeekerAt(j)));
    }
    return least - 2 * kBody;
  }

  std::unique_ptr<const Level> level;
  SightMap map{*level};
  Arena arena{map};
  Tick& tick = arena.tick;
};

TEST(Manners, WhoIsCaughtBreaksAwayAndDoesNotTremble) {
  Playtest test(kShelves);
  for (uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed, 0);
    test.arena.memory = {};
    test.tick = {.step_seconds = seed % 3 == 0 ? 0.1 : 1.0 / 30, .search = {.cell_size = 1}};
    const Point start = {dice.Between(9, 15), dice.Between(6, 10)};
    const double bearing = dice.Between(0, 360);
    for (uint64_t i = 0; i <= seed % 2; ++i) {
      test.AddSeeker(start + DirectionOf(bearing + 100.0 * static_cast<double>(i)) * 0.7, start);
    }
    test.AddTarget(start);
    Npc& npc = test.AddNpc(start, seed % 4 == 3 ? Strategy::kMaxShadow : Strategy::kLookahead);
    Jitter jitter;
    double farthest = 0;
    for (int i = 0; i < test.TicksIn(4); ++i) {
      const Point from = npc.position;
      test.arena.Play();
      jitter.Add(npc.position - from);
      test.tick.targets[0].position = npc.position;
      farthest = std::max(farthest, Distance(npc.position, start));
    }
    EXPECT_LE(jitter.count(), 4);
    EXPECT_GT(farthest, 3);
  }
}

// A player's turning is not foretold, as a seeker's is.
TEST(Manners, WhoIsStaredAtWithNowhereToGoDoesNotTremble) {
  for (const std::string_view level : {kShelves, kBareRoom}) {
    for (const double distance : {0.4, 0.8, 2.0}) {
      Playtest test(level);
      Npc& npc = test.AddNpc({12 + distance, 8}, Strategy::kMaxShadow);
      npc.leash = {{12, 8}, 3};
      test.tick.observers = {{.id = "player", .pose = {{12, 8}}, .cone = {60, 9}}};
      Jitter jitter;
      double walked = 0;
      for (int i = 0; i < test.TicksIn(6); ++i) {
        const Point from = npc.position;
        test.arena.Play();
        jitter.Add(npc.position - from);
        walked += Distance(npc.position, from);
        test.tick.observers[0].pose.heading = DegreesOf(npc.position - Point{12, 8});
      }
      EXPECT_LE(jitter.count(), 3) << distance;
      EXPECT_LT(walked, 0.6 * 6 * npc.speed) << "nor does it run in circles, at " << distance;
    }
  }
}

TEST(Manners, APursuerDoesNotShakeItsHeadAtATargetThatFidgets) {
  Playtest test(kShelves);
  test.AddTarget({12, 8});
  const TickObserver& seeker = test.AddSeeker({11.45, 8}, {12, 8});
  Dice dice(1, 0);
  for (int i = 0; i < 60; ++i) {
    test.tick.targets[0].position = {12, 8 + dice.Between(-0.07, 0.07)};
    const double heading = seeker.pose.heading;
    test.arena.Play();
    ASSERT_EQ(test.arena.hunt.orders[0].move.state, SeekerState::kPursuing);
    ASSERT_LT(std::abs(seeker.pose.heading - heading), 2.5) << i;
  }
  // It still keeps up with one who runs round it.
  for (int degrees = 0; degrees < 360; degrees += 10) {
    test.tick.targets[0].position = seeker.pose.position + DirectionOf(degrees) * 0.55;
    test.arena.Play();
    ASSERT_LT(std::abs(std::remainder(seeker.pose.heading - degrees, 360)), 20);
  }
}

TEST(Manners, PursuersCloseInFromDifferentSidesAndKeepApart) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Playtest test(kShelves, seed % 2 == 0 ? 1.0 / 30 : 0.2);
    Dice dice(seed, 0);
    const Point target = {12, 8};
    test.AddTarget(target);
    for (const double back : {5, 6, 7}) {
      test.AddSeeker(target - Point{back, dice.Between(-0.5, 0.5)}, target);
    }
    for (int i = 0; i < test.TicksIn(6); ++i) {
      test.arena.Play();
      ASSERT_GE(test.LeastGap(), -1e-9) << i;
    }
    double widest = 0;
    for (size_t i = 0; i < 3; ++i) {
      widest = std::max(widest, Distance(test.SeekerAt(i), test.SeekerAt((i + 1) % 3)));
    }
    EXPECT_GT(widest, 3.5 * kBody) << "two of them are over 120 degrees apart";
    for (size_t i = 0; i < 3; ++i) EXPECT_NEAR(Distance(test.SeekerAt(i), target), 2 * kBody, 0.05);
  }
}

TEST(Manners, SeekersWhoBeginAtOnePlaceStepApartAndComeToRest) {
  Playtest test(kShelves);
  test.AddTarget({12, 8});
  for (int i = 0; i < 4; ++i) test.AddSeeker({11.5, 8}, {12, 8});
  for (int i = 0; i < test.TicksIn(4); ++i) test.arena.Play();
  EXPECT_GE(test.LeastGap(), -1e-9);
  test.arena.Play();
  for (const SeekerOrder& order : test.arena.hunt.orders) EXPECT_TRUE(order.waypoints.empty());
}

TEST(Manners, SeekersDoNotBlockEachOtherInAPassage) {
  for (const double width : {0.8, 1.6}) {
    Playtest test(fmt::format(R"({{"floors": [{{"rect": [[0, 0], [12, {}]]}}]}})", width));
    const Point west = {1.5, width / 2};
    const Point east = {10.5, width / 2};
    test.AddSeeker(west, east, {east, 1});
    test.AddSeeker(east, west, {west, 1});
    double least = kInfinity;
    for (int i = 0; i < test.TicksIn(6); ++i) {
      test.arena.Play();
      least = std::min(least, test.LeastGap());
    }
    EXPECT_GT(test.SeekerAt(0).x, 9) << width;
    EXPECT_LT(test.SeekerAt(1).x, 3) << width;
    EXPECT_EQ(least >= -1e-9, width > 4 * kBody) << "they squeeze past only if they must";
  }
}

TEST(Manners, TrackersDoNotChangeTheirMindsAtEveryTick) {
  Playtest test(kShelves);
  test.AddTarget({-100, -100});
  for (const double x : {2, 12, 22}) test.AddSeeker({x, 8}, {12, 0});
  test.tick.search.evidence = {{{{12, 8}, 12}, 1, 0}};
  std::array<Point, 3> goals;
  std::array<int, 3> held = {};
  int whims = 0;
  for (int tick = 0; tick < test.TicksIn(15); ++tick) {
    test.arena.Play();
    for (size_t i = 0; i < goals.size(); ++i) {
      const SeekerMove& move = test.arena.hunt.orders[i].move;
      ASSERT_EQ(move.state, SeekerState::kTracking);
      const Point last = std::exchange(goals[i], move.goal.value_or(Point()));
      const bool is_dropped = goals[i] != last && Distance(last, test.SeekerAt(i)) > 0.1;
      whims += is_dropped && tick > 0 && held[i] < 3 ? 1 : 0;
      held[i] = goals[i] == last ? held[i] + 1 : 0;
    }
  }
  EXPECT_LE(whims, 5);
}

TEST(Manners, WhoAloneSeesATargetDoesNotLeaveItToATeammate) {
  Playtest test(kShelves);
  test.AddSeeker({22, 2}, {24, 2});
  test.AddSeeker({8, 8}, {2, 8});
  test.AddTarget({2, 8});
  test.tick.targets.push_back({.id = "lost", .position = {-100, -100}});
  test.tick.search.evidence = {{{{14, 14}, 1}, 1, 1}};
  for (int i = 0; i < test.TicksIn(1); ++i) test.arena.Play();
  EXPECT_EQ(test.arena.hunt.orders[1].move.state, SeekerState::kPursuing);
  EXPECT_LT(test.SeekerAt(1).x, 7);
}

TEST(Manners, AGoalAcrossAThinWallIsApproachedAsNearlyAsCanBe) {
  Playtest test(R"({"floors": [{"rect": [[0, 0], [24, 16]]}],
                    "barriers": [{"line": [[12, 1], [12, 15]]}]})");
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Dice dice(seed, 0);
    const Point start = {dice.Between(10, 11.6), 8};
    const Point goal = {dice.Between(12.1, 13), dice.Between(3, 13)};
    test.tick.npcs.clear();
    Npc& npc = test.AddNpc(start, Strategy::kLookahead);
    npc.goal = goal;
    npc.leash = {start, 4};
    test.arena.PlayFor(2);
    const Segment wall = npc.leash.Clip({{12 - kBody, 0}, {12 - kBody, 16}}).value_or(Segment());
    EXPECT_LT(Distance(npc.position, NearestPoint(wall, goal)), 0.05) << seed;
    EXPECT_THAT(test.arena.PlayFor(1),
                testing::Each(testing::Field(&NpcMove::status, NpcStatus::kHidden)));
  }
}

}  // namespace
}  // namespace skulk
