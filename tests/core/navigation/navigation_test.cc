#include "core/geometry/predicates.h"
#include "core/hiding/cover.h"
#include "core/navigation/following.h"
#include "core/navigation/prediction.h"
#include "core/navigation/straight_walk.h"
#include "core/navigation/surroundings.h"
#include "tests/reference/random_levels.h"
#include "tests/reference/slow_walk.h"
#include "tests/support.h"

namespace skulk {
namespace {

using reference::LevelMaker;
using reference::SlowWalker;

// A seeded level with two temporary barriers, and a body.
struct Yard {
  explicit Yard(uint32_t seed) : maker(seed) {}

  Point PlaceThatFits(double clearance) {
    for (;;) {
      if (const Point place = maker.AnyPoint(); walker.Fits(place, clearance)) return place;
    }
  }

  Polyline PathTo(Point from, Point to) {
    Effort effort(kMaxWorkInTick);
    return PathFinder(walker, {}, from, radius, effort).PathTo(to);
  }

  LevelMaker maker;
  std::unique_ptr<const Level> level = maker.Compiled(LevelMaker::Contents::kEveryKind);
  std::array<TemporaryBarrier, 2> temporary = {
      maker.Temporary(BarrierKind::kWall),
      maker.Temporary(static_cast<BarrierKind>(maker.Pick(1, 3)))};
  Scene scene = Scene(*level).WithTemporary(temporary);
  std::array<const Scene*, 1> scenes = {&scene};
  Walker walker{scenes};
  double radius = maker.unit() * 0.137 * maker.Pick(0, 2);
  SlowWalker slow{scene, radius};
};

TEST(Walker, AgreesWithAScanOfEveryBarrier) {
  int legal = 0;
  for (uint32_t seed = 0; seed < 100; ++seed) {
    Yard yard(seed);
    Surroundings around;
    for (int i = 0; i < 200; ++i) {
      const Point from = yard.maker.LatticePoint(2);
      const Point to = i % 10 == 0 ? from : yard.maker.LatticePoint(2);
      SCOPED_TRACE(fmt::format("seed {}: {} to {}", seed, ToString(from), ToString(to)));
      const bool is_legal = yard.slow.Allows(from, to);
      ASSERT_EQ(yard.walker.Allows({from, to}, yard.radius), is_legal);
      around.Reset(yard.scenes, from, Distance(from, to), yard.radius);
      ASSERT_EQ(around.AllowsMoveTo(to), is_legal);
      legal += is_legal ? 1 : 0;
    }
  }
  EXPECT_GT(legal, 2000);
}

TEST(Walker, FindsTheNearestFit) {
  int found = 0;
  for (uint32_t seed = 0; seed < 100; ++seed) {
    Yard yard(seed);
    const double limit = 0.3 * yard.maker.unit();
    for (int i = 0; i < 20; ++i) {
      const Point place = i % 2 == 0 ? yard.maker.AnyPoint() : yard.maker.LatticePoint();
      if (yard.walker.Fits(place, yard.radius)) continue;
      SCOPED_TRACE(fmt::format("seed {} at {}", seed, ToString(place)));
      const std::optional<Point> fit = yard.walker.NearestFit(place, yard.radius, limit);
      found += fit ? 1 : 0;
      ASSERT_TRUE(!fit || yard.slow.Allows(*fit, *fit));
      const double nearest = fit ? Distance(place, *fit) : limit;
      ASSERT_LE(nearest, limit);
      const SlowWalker centre(yard.scene, 0);
      const SlowWalker wider(yard.scene, yard.radius + 2 * yard.level->Hair());
      for (int degrees = 0; degrees < 360; degrees += 5) {
        const Point nearer = place + DirectionOf(degrees) * (0.98 * nearest);
        const bool keeps_its_side = !yard.scene.IsClear(place) || centre.Allows(place, nearer);
        ASSERT_FALSE(wider.Allows(nearer, nearer) && keeps_its_side) << ToString(nearer);
      }
    }
  }
  EXPECT_GT(found, 200);
}

TEST(StraightWalk, AgreesWithAScanOfEveryBarrier) {
  int walks = 0;
  for (uint32_t seed = 0; seed < 100; ++seed) {
    LevelMaker maker(seed);
    const auto level = maker.Compiled(LevelMaker::Contents::kEveryKind);
    const Scene scene(*level);
    const SlowWalker slow(scene, 0);
    for (int i = 0; i < 100; ++i) {
      const Segment line = {maker.AnyPoint(), maker.AnyPoint()};
      if (!scene.IsClear(line.from)) continue;
      const bool is_free = slow.Allows(line.from, line.to);
      ASSERT_EQ(CanWalkStraight(scene, level->locator().Find(line.from).triangle, line), is_free)
          << seed;
      walks += is_free ? 1 : 0;
    }
  }
  EXPECT_GT(walks, 1000);
}

TEST(PathFinder, IsNoLongerThanASearchOfEveryCorner) {
  int bent = 0;
  for (uint32_t seed = 0; seed < 120; ++seed) {
    Yard yard(seed);
    const double room = 1.2 * yard.radius;
    const Point from = yard.PlaceThatFits(room);
    const Point to = yard.PlaceThatFits(room);
    SCOPED_TRACE(fmt::format("seed {}: {} to {}", seed, ToString(from), ToString(to)));
    const Polyline path = yard.PathTo(from, to);
    ASSERT_EQ(path.front(), from);
    ASSERT_TRUE(yard.slow.Allows(path));
    const double shortest = SlowWalker(yard.scene, 1.09 * yard.radius).Distance(from, to);
    ASSERT_LE(path.back() == to ? Length(path) : kInfinity, shortest * (1 + 1e-9));

    Effort effort(kMaxWorkInTick);
    PathFinder finder(yard.walker, {}, from, yard.radius, effort);
    finder.PathWithin(yard.PlaceThatFits(room), 5 * yard.maker.unit());
    const std::optional<Polyline> again = finder.PathWithin(to, kMaxMagnitude);
    ASSERT_EQ(again.has_value(), path.back() == to);
    ASSERT_NEAR(Length(again.value_or(path)), Length(path), 1e-9);
    bent += path.size() > 2 ? 1 : 0;
  }
  EXPECT_GT(bent, 40);
}

TEST(PathFinder, GivesWhatItHasOnceItsEffortIsSpent) {
  const auto level = Compiled("POLYGON ((0 0, 9 0, 9 9, 0 9), (2 1, 3 1, 3 8, 2 8))");
  const Scene scene(*level);
  const std::array scenes = {&scene};
  Walker walker(scenes);
  Effort effort(3);
  const Polyline path = PathFinder(walker, {}, {1, 4}, 0, effort).PathTo({8, 4});
  EXPECT_TRUE(effort.IsSpent());
  EXPECT_THAT(path.back().x, testing::AllOf(testing::Gt(1.9), testing::Lt(2)));
}

TEST(Following, TakesLegalStepsAndLosesLittleAtBends) {
  double steps = 0;
  double least_steps = 0;
  for (uint32_t seed = 0; seed < 100; ++seed) {
    Yard yard(seed);
    const double reach = 0.5 * yard.maker.unit();
    const Point from = yard.PlaceThatFits(yard.radius);
    Polyline rest = yard.PathTo(from, yard.PlaceThatFits(yard.radius));
    const Point end = rest.back();
    least_steps += std::ceil(Length(rest) / reach);
    for (int step = 0; rest.size() > 1; ++step, ++steps) {
      const Point here = rest[0];
      rest = AfterOneStep(rest, yard.walker, {}, yard.radius, reach);
      ASSERT_LE(Distance(here, rest[0]), reach * (1 + 1e-9));
      ASSERT_TRUE(yard.slow.Allows(here, rest[0]) && yard.slow.Allows(rest) && step < 200) << seed;
    }
    ASSERT_EQ(rest[0], end) << seed;
  }
  EXPECT_LT(steps, 1.08 * least_steps);
}

TEST(Cover, IsNoFartherThanAnyHiddenPlace) {
  int runs = 0;
  for (uint32_t seed = 0; seed < 150; ++seed) {
    Yard yard(seed);
    const SightMap map(*yard.level);
    Viewer viewer(map, yard.scene, static_cast<Stance>(seed % 2));
    Exposure::Outlines outlines;
    for (int count = yard.maker.Pick(1, 3); count > 0; --count) {
      const Cone cone = {90.0 * yard.maker.Pick(1, 4), yard.maker.unit() * yard.maker.Pick(4, 12)};
      outlines.push_back(
          std::make_shared<Exposure::Outline>(viewer, Observer{yard.PlaceThatFits(0), 0, cone}));
    }
    const Exposure exposure(outlines);
    const Confines none;
    const Hider hider{
        .position = yard.PlaceThatFits(yard.radius), .radius = yard.radius, .confines = &none};
    if (exposure.Hides(hider.position, yard.radius)) continue;
    SCOPED_TRACE(seed);
    Effort effort(kMaxWorkInTick);
    const Polyline path = PathToCover(yard.walker, exposure, hider, effort).value_or(Polyline());
    ASSERT_TRUE(yard.slow.Allows(path));
    ASSERT_TRUE(path.empty() || exposure.Hides(path.back(), yard.radius));
    const double length = path.empty() ? kInfinity : Length(path);
    const double slack = 0.05 * yard.maker.unit();
    for (int i = 0; i < 2000; ++i) {
      const Point place = yard.PlaceThatFits(yard.radius + slack);
      if (Distance(hider.position, place) > length || !exposure.Hides(place, yard.radius + slack)) {
        continue;
      }
      const Polyline other = yard.PathTo(hider.position, place);
      ASSERT_FALSE(other.back() == place && Length(other) < length - slack) << ToString(place);
    }
    ++runs;
  }
  EXPECT_GT(runs, 40);
}

TEST(Prediction, StopsAtBarriersAndSlidesAlongWalls) {
  const auto level = Compiled(R"({"floors": [{"rect": [[0, 0], [10, 10]]}],
    "barriers": [{"line": [[5, 0], [5, 6]], "kind": "movement_only"}]})");
  const Scene scene(*level);
  EXPECT_EQ(PredictPosition(scene, {1, 8}, {4, 0}, 2), (Point{9, 8}));
  EXPECT_NEAR(PredictPosition(scene, {1, 3}, {4, 0}, 2).x, 5 - level->Hair(), 1e-12);
  EXPECT_NEAR(PredictPosition(scene, {1, 8}, {0, 1e12}, 1e12).y, 10, 1e-3);
  EXPECT_EQ(PredictPosition(scene, {0, 1}, {0, 1}, 2), (Point{0, 3}));
  EXPECT_EQ(PredictPosition(scene, {0, 1}, {-1, 1}, 2), (Point{0, 3}));
}

}  // namespace
}  // namespace skulk
