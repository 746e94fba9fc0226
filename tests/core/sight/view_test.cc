#include "core/sight/view.h"

#include <numbers>

#include "core/sight/coverage.h"
#include "tests/reference/cgal_visibility.h"
#include "tests/reference/random_levels.h"
#include "tests/reference/slow_sight.h"
#include "tests/support.h"

namespace skulk {
namespace {

using reference::LevelMaker;
using reference::SlowSees;
using std::numbers::pi;

// A level with everything needed to look at it.
struct Stage {
  explicit Stage(std::unique_ptr<const Level> compiled, const SwitchStates& switches = {},
                 Stance stance = Stance::kStanding)
      : level(std::move(compiled)),
        map(*level),
        scene(Scene(*level).With(switches).value()),
        viewer(map, scene, stance) {}

  bool Sees(Point eye, Point target) { return skulk::Sees(viewer, {eye}, target); }
  Coverage Cover(const std::vector<Observer>& observers, bool with_shadows = false) {
    return FindCoverage(viewer, observers, {with_shadows, 1e-5}).value();
  }

  std::unique_ptr<const Level> level;
  SightMap map;
  Scene scene;
  Viewer viewer;
};

Observer RandomObserver(LevelMaker& maker, const Scene& scene) {
  Observer observer = {maker.OpenPoint(scene, maker.Pick(1, 2)), 15.0 * maker.Pick(-12, 24)};
  if (maker.Pick(0, 1) == 0) observer.cone.field_of_view = 30.0 * maker.Pick(1, 11);
  if (maker.Pick(0, 1) == 0) observer.cone.range = maker.unit() * maker.Pick(2, 10) / 2;
  return observer;
}

double AreaOf(const std::vector<Polygon>& polygons) {
  double area = 0;
  for (const Polygon& polygon : polygons) area += Area(polygon);
  return area;
}

TEST(View, AgreesWithCgalExactly) {
  int compared = 0;
  for (uint32_t seed = 0; seed < 150; ++seed) {
    LevelMaker maker(seed);
    Stage stage(maker.Compiled(LevelMaker::Contents::kSolidWalls));
    // CGAL's side is not told of the flat polygons that became thin walls.
    if (std::ranges::count(stage.level->notes().warnings, NoteCode::kNoArea, &Note::code) > 0)
      continue;
    reference::CgalVisibility cgal(stage.scene);
    for (int i = 0; i < 10; ++i) {
      const Point eye = maker.LatticePoint(2);
      if (!stage.scene.IsClear(eye)) continue;
      SCOPED_TRACE(fmt::format("seed {}, eye {}", seed, ToString(eye)));
      cgal.ComputeRegularised(eye);
      const View view(stage.viewer, {eye});
      ASSERT_NEAR(view.Area(), cgal.Area(), 1e-9);
      ASSERT_NEAR(SignedArea(stage.viewer.Outline(eye)), cgal.Area(), 1e-9);
      for (int j = 0; j < 100; ++j, ++compared) {
        const Point target = maker.LatticePoint(2);
        ASSERT_EQ(view.Contains(target), cgal.Contains(target)) << ToString(target);
      }
    }
  }
  EXPECT_GT(compared, 50000);
}

TEST(View, AgreesWithAScanOfEveryEdge) {
  int seen = 0;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    LevelMaker maker(seed);
    const Stance stance = seed % 2 == 0 ? Stance::kStanding : Stance::kCrouching;
    Stage stage(maker.Compiled(LevelMaker::Contents::kEveryKind), {{"b", seed % 5 < 2}}, stance);
    for (int i = 0; i < 8; ++i) {
      const Observer observer = RandomObserver(maker, stage.scene);
      const View view(stage.viewer, observer);
      ASSERT_NEAR(stage.Cover({observer}).area, view.Area(), 1e-9) << seed << " " << i;
      for (int j = 0; j < 100; ++j) {
        const Point target = maker.LatticePoint(2);
        if (target == observer.position) continue;
        const bool expected = SlowSees(stage.scene, stance, observer, target);
        ASSERT_EQ(view.Contains(target), expected) << seed << " " << i << " " << ToString(target);
        ASSERT_EQ(Sees(stage.viewer, observer, target), expected) << seed << " " << i;
        seen += expected ? 1 : 0;
      }
    }
  }
  EXPECT_GT(seen, 20000);
}

TEST(Coverage, PolygonsAndShadowsPartitionTheFloor) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    LevelMaker maker(seed);
    Stage stage(maker.Compiled(LevelMaker::Contents::kEveryKind));
    std::vector<Observer> observers(maker.Pick(1, seed % 10 == 0 ? 20 : 4));
    for (Observer& observer : observers) observer = RandomObserver(maker, stage.scene);
    if (seed % 7 == 0) observers.push_back(observers[0]);
    const Coverage coverage = stage.Cover(observers, true);
    const double floor = stage.scene.OpenArea();
    ASSERT_NEAR(AreaOf(coverage.seen) + AreaOf(coverage.shadows), floor, 1e-9);
    ASSERT_NEAR(AreaOf(coverage.seen), coverage.area, 2e-5 * floor);
    ASSERT_NEAR(AreaOf(stage.Cover(observers).seen), AreaOf(coverage.seen), 1e-9);
    for (int i = 0; i < 50; ++i) {
      const Point point = maker.AnyPoint();
      const bool is_seen = std::ranges::any_of(observers, [&](const Observer& observer) {
        return SlowSees(stage.scene, Stance::kStanding, observer, point);
      });
      ASSERT_EQ(reference::Covers(coverage.seen, point), is_seen) << ToString(point);
      ASSERT_EQ(reference::Covers(coverage.shadows, point), !is_seen && stage.scene.IsOpen(point));
    }
  }
}

TEST(Coverage, AreasUseTheTrueCircle) {
  Stage stage(Compiled("POLYGON ((-9 -9, 9 -9, 9 9, -9 9))"));
  EXPECT_NEAR(stage.Cover({{{0, 0}, 10, {90, 2}}}).area, pi, 1e-12);
  EXPECT_NEAR(stage.Cover({{{9, 0}, 0, {360, 2}}}).area, 2 * pi, 1e-12);
  EXPECT_NEAR(stage.Cover({{{0, 0}, 0, {180, 2}}, {{0, 0}, 90, {180, 2}}}).area, 3 * pi, 1e-12);
  EXPECT_NEAR(stage.Cover({{{0, 0}, 0, {360, 1}}, {{1, 0}, 0, {360, 1}}}).area,
              4 * pi / 3 + std::numbers::sqrt3 / 2, 1e-12);
}

TEST(Coverage, SlantingWallsLeaveNoSlivers) {
  Stage stage(Compiled("POLYGON ((0 0.1, 10 0.7, 9.3 10, 0.3 9.1), (4 4.1, 5.3 4, 4.7 5.9))"));
  const Coverage one = stage.Cover({{{1.1, 1.3}}}, true);
  ASSERT_EQ(one.shadows.size(), 1);
  EXPECT_LE(one.shadows[0].outline.size(), 6);
  const Coverage all = stage.Cover({{{1.1, 1.3}}, {{9, 2}}, {{5, 9}}}, true);
  EXPECT_THAT(all.shadows, testing::IsEmpty());
  ASSERT_EQ(all.seen.size(), 1);
  EXPECT_EQ(all.seen[0].holes.size(), 1);
}

TEST(Sight, PassesAGapFarBelowTheLatticesSpacing) {
  Stage stage(Compiled(
      "POLYGON ((0 0, 9 0, 9 9, 0 9), (4 0, 5 0, 4.5 4), (4 9, 5 9, 4.5 4.000000000001))"));
  const View view(stage.viewer, {{1, 4}});
  EXPECT_TRUE(view.Contains({8, 4.000000000001}));
  EXPECT_FALSE(view.Contains({8, 4.000000000003}));
}

TEST(Sight, GrazesACornerButNotAPinch) {
  Stage stage(
      Compiled("POLYGON ((0 0, 12 0, 12 10, 0 10), (3 5, 5 5, 5 7, 3 7), (5 3, 7 3, 7 5, 5 5))"));
  EXPECT_TRUE(stage.Sees({1, 5}, {4, 8}));
  EXPECT_TRUE(stage.Sees({2, 2}, {5, 5}));
  EXPECT_FALSE(stage.Sees({2, 2}, {8, 8}));
  EXPECT_FALSE(stage.Sees({1, 5}, {11, 5}));
  EXPECT_TRUE(stage.Sees({5, 5}, {2, 2}));
  EXPECT_TRUE(stage.Sees({5, 5}, {8, 8}));
  EXPECT_EQ(stage.Cover({{{5, 5}}}).seen.size(), 2);
}

std::unique_ptr<const Level> LevelWithBlock(const std::string& keys) {
  return Compiled(fmt::format(
      R"({{"floors": [{{"rect": [[0, 0], [9, 9]]}}], "barriers": [{{"rect": [[3, 3], [6, 6]], {}}}]}})",
      keys));
}

TEST(Sight, GlassStopsNothing) {
  Stage stage(LevelWithBlock(R"("kind": "movement_only")"));
  EXPECT_EQ(stage.Cover({{{1, 4}}}).area, 81);
}

TEST(Sight, FoliageStopsWhatCrossesItsOutline) {
  Stage stage(
      LevelWithBlock(R"("kind": "sight_only"}, {"rect": [[5, 3], [7, 6]], "kind": "sight_only")"));
  EXPECT_FALSE(stage.Sees({1, 4}, {4, 4}));
  EXPECT_FALSE(stage.Sees({4, 4}, {1, 4}));
  EXPECT_EQ(stage.Cover({{{4, 4}}}).area, 12);
}

TEST(Sight, LowCoverHidesOnlyThoseWhoCrouch) {
  EXPECT_TRUE(Stage(LevelWithBlock(R"("kind": "low_cover")")).Sees({1, 4}, {8, 4}));
  Stage stage(LevelWithBlock(R"("kind": "low_cover")"), {}, Stance::kCrouching);
  EXPECT_FALSE(stage.Sees({1, 4}, {8, 4}));
  EXPECT_FALSE(stage.Sees({3, 4}, {8, 4}));
  EXPECT_TRUE(stage.Sees({4, 4}, {8, 4}));
}

TEST(Sight, ADoorStopsItOnlyWhileOn) {
  EXPECT_FALSE(Stage(LevelWithBlock(R"("switch": "door")")).Sees({1, 4}, {8, 4}));
  EXPECT_TRUE(Stage(LevelWithBlock(R"("switch": "door")"), {{"door", false}}).Sees({1, 4}, {8, 4}));
}

}  // namespace
}  // namespace skulk
