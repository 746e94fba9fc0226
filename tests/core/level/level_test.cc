#include "core/level/level.h"

#include "core/level/level_id.h"
#include "core/level/scene.h"
#include "tests/reference/random_levels.h"
#include "tests/reference/slow_sight.h"
#include "tests/support.h"

namespace skulk {
namespace {

using reference::Covers;
using reference::LevelMaker;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::StartsWith;

auto IsNote(NoteCode code, Point place, const std::string& field) {
  return AllOf(Field(&Note::code, code), Field(&Note::place, place),
               Field(&Note::message, StartsWith(field)));
}

Kinds SlowKindsAt(const LevelDefinition& level, Point point) {
  Kinds kinds = Covers(level.floors, point) ? 0 : kWall;
  for (const Barrier& barrier : level.barriers) {
    const auto* polygon = std::get_if<Polygon>(&barrier.shape);
    if (polygon != nullptr && !barrier.starts_off && Covers(*polygon, point)) {
      kinds |= KindBit(barrier.kind);
    }
  }
  return kinds & kWall ? kWall : kinds;
}

TEST(Level, IsTheUnionOfItsShapesByTheNonZeroRule) {
  for (uint32_t seed = 0; seed < 400; ++seed) {
    LevelMaker maker(seed);
    const auto level = maker.Compiled(LevelMaker::Contents::kEveryKind);
    const Scene scene(*level);
    for (int i = 0; i < 200; ++i) {
      const Point point = maker.AnyPoint();
      const Locator::Triangles touching = level->locator().Touching(point);
      const Kinds kinds = touching.empty() ? kWall : scene.KindsOn(touching[0]);
      ASSERT_EQ(kinds & kWall ? kWall : kinds, SlowKindsAt(level->definition(), point))
          << "seed " << seed << " at " << ToString(point);
    }
  }
}

TEST(Level, LocatorFindsWhatAScanFinds) {
  for (uint32_t seed = 0; seed < 100; ++seed) {
    LevelMaker maker(seed);
    const auto level = maker.Compiled(LevelMaker::Contents::kEveryKind);
    const Scene scene(*level);
    for (int i = 0; i < 50; ++i) {
      const Point point = level->bounds().Clamp(maker.LatticePoint(2));
      std::vector<uint32_t> touching;
      double nearest = kInfinity;
      for (uint32_t triangle = 0; triangle < level->mesh().TriangleCount(); ++triangle) {
        if (level->mesh().Contains(triangle, point)) touching.push_back(triangle);
        if (!scene.IsOpen(triangle)) continue;
        nearest = std::min(nearest, Distance(level->mesh().NearestPointIn(triangle, point), point));
      }
      ASSERT_THAT(level->locator().Touching(point), testing::UnorderedElementsAreArray(touching));
      const Point open = scene.NearestOpenPoint(point).value_or(Point{-99, -99});
      ASSERT_TRUE(scene.IsOpen(open)) << seed;
      ASSERT_NEAR(Distance(open, point), nearest, 1e-9) << seed;
    }
  }
}

TEST(Level, PolygonsOfTheMeshHaveItsArea) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const auto level = LevelMaker(seed).Compiled(LevelMaker::Contents::kSolidWalls);
    const Scene scene(*level);
    double area = 0;
    for (const Polygon& polygon :
         PolygonsOf(level->mesh(), [&](uint32_t t) { return scene.IsOpen(t); })) {
      area += Area(polygon);
    }
    ASSERT_NEAR(area, scene.OpenArea(), 1e-9) << seed;
  }
}

TEST(Level, ManyLinesThroughNearlyOnePointSettle) {
  for (uint32_t seed = 0; seed < 30; ++seed) {
    LevelMaker maker(seed);
    const Point hub = maker.AnyPoint();
    LevelDefinition level{.floors = {{CornersOf({hub - Point{9, 9}, hub + Point{9, 9}})}}};
    for (int i = 0; i < 25; ++i) {
      const Point arm = DirectionOf(maker.Pick(0, 1800) / 10.0) * 5;
      level.barriers.push_back({Polyline{hub - arm, hub + arm * 0.7}});
    }
    const auto compiled = Level::Compile(level);
    ASSERT_TRUE(compiled.ok()) << seed << compiled.status();
    EXPECT_NEAR(Scene(**compiled).OpenArea(), 324, 1e-9);
  }
}

TEST(Level, NotesEachRepairWithItsPlace) {
  const auto level = Compiled(R"(POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (1 1, 1 1, 2 1, 3 1, 3 3, 1 3),
      (2 2, 5 2, 5 2.5, 2 2.5), (6 6, 7 6, 8 5, 7 6, 7 7)))");
  EXPECT_THAT(level->notes().repairs,
              testing::UnorderedElementsAre(
                  IsNote(NoteCode::kRepeatedPoint, {1, 1}, "barriers[0]"),
                  IsNote(NoteCode::kCollinearPoint, {2, 1}, "barriers[0]"),
                  IsNote(NoteCode::kCrossing, {3, 2}, "barriers[0]: joined to barriers[1]"),
                  IsNote(NoteCode::kCrossing, {3, 2.5}, "barriers[0]: joined to barriers[1]"),
                  Field(&Note::code, NoteCode::kRetracedEdge)));
  EXPECT_THAT(level->notes().warnings, IsEmpty());
}

TEST(Level, WarnsWhereARingCrossesItself) {
  for (const char* bow_tie : {"(2 2, 6 6, 6 2, 2 6)", "(2 2, 4 4, 6 7, 6 2, 4 4, 2 7)"}) {
    const auto level = Compiled(fmt::format("POLYGON ((0 0, 9 0, 9 9, 0 9), {})", bow_tie));
    EXPECT_THAT(level->notes().warnings,
                ElementsAre(IsNote(NoteCode::kSelfCrossing, {4, 4}, "barriers[0]")));
    EXPECT_FALSE(Scene(*level).IsOpen(Point{3, 4}));
    EXPECT_FALSE(Scene(*level).IsOpen(Point{5, 4}));
  }
}

TEST(Level, KeepsAFlatPolygonAsAThinWall) {
  const auto level = Compiled("POLYGON ((0 0, 9 0, 9 9, 0 9), (3 0, 3 9, 3 0))");
  EXPECT_THAT(level->notes().warnings, ElementsAre(Field(&Note::code, NoteCode::kNoArea),
                                                   Field(&Note::code, NoteCode::kSealedOff)));
  EXPECT_FALSE(Scene(*level).IsClear({3, 4}));
}

TEST(Level, FloorsThatShareASideHaveNoWallThere) {
  const auto level = Compiled("MULTIPOLYGON (((0 0, 4 0, 4 4, 0 4)), ((4 1, 8 1, 8 3, 4 3)))");
  EXPECT_TRUE(Scene(*level).IsClear({4, 2}));
  EXPECT_EQ(Scene(*level).FindParts().areas.size(), 1);
}

TEST(Level, WithoutAFloorItIsTheBoundingBox) {
  const auto level =
      Compiled(R"({"barriers": [{"rect": [[1, 1], [2, 2]]}], "points": {"p": [5, 4]}})");
  EXPECT_EQ(Scene(*level).OpenArea(), 11);
}

TEST(Level, RefusesWhatCannotBeMended) {
  EXPECT_THAT(Level::Compile({}), IsInvalid("floors: the floor has no area"));
  for (const char* text :
       {"POLYGON ((0 0, 1 1, 2 2))", "POLYGON ((3 3, 3 3))", "POLYGON ((0 0, 5 0))",
        "POLYGON ((0 0, 1 0, 0 1), (-1 -1, 5 -1, -1 5))"}) {
    EXPECT_THAT(Level::Compile(Defined(text)), IsInvalid("no area")) << text;
  }
  LevelDefinition level = Defined("POLYGON ((0 0, 9 0, 9 9), (5 1, 6 1, 6 2))");
  std::get<Polygon>(level.barriers[0].shape).outline[2].y = NAN;
  EXPECT_THAT(Level::Compile(level), IsInvalid("barriers[0].polygon.outline[2].y: got nan"));
  EXPECT_THAT(Level::Compile(Defined(R"({"barriers": [{"line": [[0, 0], [1, 1]], "switch": "d"},
                  {"line": [[0, 1], [1, 2]], "switch": "d", "starts_off": true}]})")),
              IsInvalid("barriers[1].starts_off"));
}

TEST(Level, RefusesWhatIsPastABudget) {
  LevelDefinition mesh;
  for (int i = 0; i < 10; ++i) {
    mesh.barriers.push_back({Polyline{{i + 0.5, 0}, {i + 0.5, 10}}});
    mesh.barriers.push_back({Polyline{{0, i + 0.5}, {10, i + 0.5}}});
  }
  EXPECT_TRUE(Level::Compile(mesh, {.crossings = 100}).ok());
  EXPECT_THAT(Level::Compile(mesh, {.crossings = 99}), IsTooLarge("--max-crossings"));
  EXPECT_THAT(Level::Compile({.floors = {{Ring(kMaxVertices + 1)}}}), IsTooLarge("vertices"));
}

TEST(Scene, SwitchesBarriersByKey) {
  const auto level = Compiled(R"({"floors": [{"rect": [[0, 0], [9, 9]]}],
      "barriers": [{"rect": [[1, 1], [3, 3]], "switch": "crate"}]})");
  EXPECT_EQ(Scene(*level).OpenArea(), 77);
  EXPECT_EQ(Scene(*level).With({{"crate", false}})->OpenArea(), 81);
  EXPECT_THAT(Scene(*level).With({{"door", true}}), IsInvalid(R"("door"; it has "crate")"));
}

// The expected ids come from a separate script that follows docs/formats.md.
TEST(LevelId, NeverChanges) {
  EXPECT_EQ(LevelId(Defined("POLYGON ((0 0, 4 0, 4 3))")),
            "9ab05834320e929c7f348cb3a496025b5ce25e63840119b432571c065a74d0a2");
  EXPECT_EQ(LevelId(Defined(R"({"name": "any", "frame": {"y_down": true, "units": "m"},
      "floors": [{"polygon": [[-0.0, 0], [4, 0], [4, 3]], "holes": [[[1, 2]]]}],
      "barriers": [{"line": [[1, 2]], "kind": "low_cover", "switch": "d", "starts_off": true},
                   {"polygon": [[1, 2]]}],
      "routes": {"r": [[1, 2]]}, "points": {"p": [1, 2]}, "regions": {"g": {"polygon": [[1, 2]]}}})")),
            "250dbecac79e074e5ed005b1e7c89da7acb9e769e78f4c56f95522a75c1f1371");
}

}  // namespace
}  // namespace skulk
