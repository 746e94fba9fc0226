#include "core/sight/view.h"
#include "tests/reference/random_levels.h"
#include "tests/reference/slow_sight.h"
#include "tests/support.h"

namespace skulk {
namespace {

using reference::LevelMaker;

TEST(TemporaryBarrier, TakesAnyConvexShapeAndNoOther) {
  const auto sides = [](const Polyline& corners) {
    return TemporaryBarrier::Of(corners, BarrierKind::kWall).value().sides().size();
  };
  EXPECT_EQ(sides({{0, 0}, {2, 2}, {2, 0}, {0, 2}, {1, 0}, {0, 0}}), 4);
  EXPECT_EQ(sides({{0, 0}, {1, 1e-7}, {2, 0}, {1, 2}}), 3);
  EXPECT_EQ(sides({{0, 0}, {1, 1}, {3, 3}}), 2);
  const auto make = [](const Polyline& corners) { return TemporaryBarrier::Of(corners, {}); };
  EXPECT_THAT(make({{0, 0}, {4, 0}, {1, 1}, {0, 4}}), IsInvalid("corners[2]: (1, 1) dents"));
  EXPECT_THAT(make({{1, 1}, {1, 1}}), IsInvalid("two different points"));
  EXPECT_THAT(make({{1, 1}, {NAN, 1}}), IsInvalid("corners[1].x"));
  EXPECT_THAT(make(Polyline(33)), IsTooLarge("the limit is 32"));
}

TEST(TemporaryBarrier, HidesWhatItWouldAsPartOfTheLevel) {
  int hidden_by_them = 0;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    LevelMaker maker(seed);
    LevelDefinition definition = maker.Definition(LevelMaker::Contents::kSolidWalls);
    const auto bare = Level::Compile(definition).value();
    // In a level, two that overlap and are not walls would count as one.
    std::vector<TemporaryBarrier> temporary;
    for (const int kind : {0, maker.Pick(1, 3), 0}) {
      temporary.push_back(maker.Temporary(static_cast<BarrierKind>(kind)));
      Ring ring;
      for (const Segment& side : temporary.back().sides()) ring.push_back(side.from);
      definition.barriers.push_back({Polygon{ring}, static_cast<BarrierKind>(kind)});
    }
    const auto whole = Level::Compile(definition).value();
    const SightMap bare_map(*bare);
    const SightMap whole_map(*whole);
    const Scene bare_scene(*bare);
    const Scene scene = bare_scene.WithTemporary(temporary);
    const Scene whole_scene(*whole);
    const auto stance = static_cast<Stance>(maker.Pick(0, 1));
    Viewer without(bare_map, bare_scene, stance);
    Viewer with(bare_map, scene, stance);
    Viewer built_in(whole_map, whole_scene, stance);

    for (int eye = 0; eye < 10; ++eye) {
      // Crossings are rounded in the level, which would move an outline off an eye that is on it.
      const Observer observer = {maker.OpenPoint(whole_scene, 1009),
                                 30.0 * maker.Pick(0, 11),
                                 {90.0 * maker.Pick(1, 4), maker.unit() * maker.Pick(3, 20)}};
      SCOPED_TRACE(fmt::format("seed {} from {}", seed, ToString(observer.position)));
      const View view(with, observer);
      const View expected(built_in, observer);
      const View open(without, observer);
      ASSERT_NEAR(view.Area(), expected.Area(), 1e-7);
      for (int i = 0; i < 50; ++i) {
        const Point target = maker.AnyPoint();
        ASSERT_EQ(view.Contains(target), expected.Contains(target)) << ToString(target);
        hidden_by_them += open.Contains(target) && !view.Contains(target) ? 1 : 0;
      }
    }
  }
  EXPECT_GT(hidden_by_them, 1000);
}

TEST(TemporaryBarrier, AgreesWithAScanOnTheLattice) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    LevelMaker maker(seed);
    const auto level = maker.Compiled(LevelMaker::Contents::kEveryKind);
    const SightMap map(*level);
    std::vector<TemporaryBarrier> temporary;
    for (const int kind : {0, 0, 2, 2, 3}) {
      temporary.push_back(maker.Temporary(static_cast<BarrierKind>(kind)));
    }
    const Scene scene = Scene(*level).WithTemporary(temporary);
    const auto stance = static_cast<Stance>(maker.Pick(0, 1));
    Viewer viewer(map, scene, stance);
    for (int eye = 0; eye < 10; ++eye) {
      const Observer observer = {
          maker.OpenPoint(scene, 1), 45.0 * maker.Pick(0, 7), {90.0 * maker.Pick(1, 4)}};
      const View view(viewer, observer);
      for (int i = 0; i < 30; ++i) {
        const Point target = maker.LatticePoint(2);
        if (target == observer.position) continue;
        ASSERT_EQ(view.Contains(target), reference::SlowSees(scene, stance, observer, target))
            << seed << ": " << ToString(observer.position) << " to " << ToString(target);
      }
    }
  }
}

TEST(TemporaryBarrier, IsExactAtCornersAndOnItsOutline) {
  const auto level = Compiled("POLYGON ((0 0, 10 0, 10 10, 0 10), (2 4, 4 4, 4 6, 2 6))");
  const SightMap map(*level);
  const auto sees = [&](BarrierKind kind, Point eye, Point target) {
    const std::array crate = {TemporaryBarrier::Of(CornersOf({{4, 2}, {6, 4}}), kind).value()};
    const Scene scene = Scene(*level).WithTemporary(crate);
    Viewer viewer(map, scene, Stance::kCrouching);
    return Sees(viewer, {eye}, target);
  };
  using enum BarrierKind;
  EXPECT_FALSE(sees(kWall, {2, 2}, {6, 6})) << "through the point where it touches a wall";
  EXPECT_TRUE(sees(kWall, {5, 1}, {8, 4})) << "past a corner that it grazes";
  EXPECT_TRUE(sees(kWall, {5, 1}, {5, 2})) << "its face";
  EXPECT_TRUE(sees(kWall, {5, 2}, {9, 2}));
  EXPECT_FALSE(sees(kWall, {5, 2}, {5, 8}));
  EXPECT_TRUE(sees(kWall, {6, 2}, {7, 8}));
  EXPECT_FALSE(sees(kWall, {6, 2}, {5, 8}));
  EXPECT_TRUE(sees(kSightOnly, {5, 2}, {5, 3}) && sees(kSightOnly, {5, 2}, {5, 1}));
  EXPECT_FALSE(sees(kSightOnly, {5, 3}, {5, 1}));
  EXPECT_TRUE(sees(kLowCover, {5, 3}, {5, 1}));
  EXPECT_FALSE(sees(kLowCover, {5, 2}, {5, 8}));
  EXPECT_TRUE(sees(kMovementOnly, {5, 1}, {5, 8}));
}

}  // namespace
}  // namespace skulk
