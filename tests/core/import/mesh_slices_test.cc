// What the things that stand on a floor block.
#include "tests/core/import/mesh_building.h"

namespace skulk::meshes {
namespace {

using testing::SizeIs;

TEST(MeshSlices, SortsSolidsByTheHeightsThatTheyFill) {
  Builder scene = Yard();
  scene.Block({1, 4}, {2, 6}, 0, 3).Block({3, 4}, {4, 6}, 0, 1).Block({5, 4}, {6, 6}, 0, 0.6);
  scene.Block({7, 4}, {8, 6}, 1.3, 2).Block({9, 4}, {10, 6}, 0, 0.2).Block({11, 4}, {12, 6}, 2, 3);
  scene.Block({13, 4}, {14, 6}, 0.7, 0.75);
  const Result result(scene.Read());
  EXPECT_EQ(result.Between({1.5, 1}, {1.5, 9}), "wall");
  EXPECT_EQ(result.Between({3.5, 1}, {3.5, 9}), "low_cover");
  EXPECT_EQ(result.Between({5.5, 1}, {5.5, 9}), "movement_only");
  EXPECT_EQ(result.Between({7.5, 1}, {7.5, 9}), "sight_only");
  EXPECT_EQ(result.Between({9.5, 1}, {9.5, 9}), "nothing");
  EXPECT_EQ(result.Between({11.5, 1}, {11.5, 9}), "nothing");
  EXPECT_EQ(result.Between({13.5, 1}, {13.5, 9}), "movement_only");
  EXPECT_NEAR(result.Area(), 192, 1e-9);
  EXPECT_EQ(VertexCount(result.level()), 24);
}

TEST(MeshSlices, TakesItsHeightsFromTheOptions) {
  const Builder scene = Yard().Block({3, 4}, {4, 6}, 0, 1);
  const auto kind = [&](const ImportOptions& options) {
    return Result(scene.Read(options)).Between({3.5, 1}, {3.5, 9});
  };
  EXPECT_EQ(kind({.eye_height = 0.9}), "wall");
  EXPECT_EQ(kind({.eye_height = 1.6, .crouch_height = 1.2}), "movement_only");
  EXPECT_EQ(kind({.crouch_height = 1.2, .knee_height = 1.1}), "nothing");
  EXPECT_THAT(scene.Read({.eye_height = 1, .crouch_height = 2}).definition,
              IsInvalid("crouch_height"));
  EXPECT_THAT(scene.Read({.crouch_height = 1, .knee_height = 2}).definition,
              IsInvalid("knee_height"));
}

TEST(MeshSlices, SeesThroughAWindowAndWalksThroughADoorway) {
  Builder scene = Yard();
  scene.Block({10, 0}, {10.2, 2}, 0, 3)
      .Block({10, 2}, {10.2, 4}, 0, 1)
      .Block({10, 2}, {10.2, 4}, 2, 3);
  scene.Block({10, 4}, {10.2, 6}, 0, 3)
      .Block({10, 6}, {10.2, 7}, 2, 3)
      .Block({10, 7}, {10.2, 10}, 0, 3);
  const Result result(scene.Read());
  EXPECT_EQ(result.Between({5, 3}, {15, 3}), "low_cover");
  EXPECT_EQ(result.Between({5, 5}, {15, 5}), "wall");
  EXPECT_EQ(result.Between({5, 6.5}, {15, 6.5}), "nothing");
  EXPECT_THAT(result.Area(), IsAbout(200 - 9 * 0.2));
}

TEST(MeshSlices, MakesPolylinesOfOpenMeshes) {
  Builder scene = Yard();
  scene.Sheet({2, 2}, {2, 5}, 0, 3).Sheet({2, 5}, {2, 8}, 0, 3).Sheet({2, 8}, {2, 2}, 0, 3);
  scene.Sheet({5, 2}, {5, 8}, 0, 1).Tube({8, 2}, {12, 6}, 0, 3);
  const Result result(scene.Read());
  ASSERT_THAT(result.level().barriers, SizeIs(3));
  for (const Barrier& barrier : result.level().barriers) {
    EXPECT_THAT(std::get<Polyline>(barrier.shape).size(), testing::AnyOf(2, 5));
  }
  EXPECT_EQ(result.Between({1, 5}, {3, 5}), "wall");
  EXPECT_EQ(result.Between({4, 5}, {6, 5}), "low_cover");
  EXPECT_NEAR(result.Area(), 200, 1e-9);
}

TEST(MeshSlices, CutsAWallOfSmallFacesAndASlopeOnTheFloor) {
  Builder scene = Yard();
  for (int i = 0; i < 30; ++i) scene.Sheet({5, 2}, {5, 8}, i * 0.1, (i + 1) * 0.1);
  EXPECT_EQ(Result(scene.Read()).Between({4, 5}, {6, 5}), "wall");
  const Result tent(Yard().Ramp({4, 2}, {5, 8}, 0, 3).Ramp({5, 2}, {6, 8}, 3, 0).Read());
  EXPECT_THAT(tent.Between({1, 5}, {9, 5}), testing::AnyOf("wall", "low_cover"));
}

TEST(MeshSlices, FillsABoxThatLacksOnlyItsUnderside) {
  const Result result(Yard().Tube({8, 2}, {10, 4}, 0, 3).Floor({8, 2}, {10, 4}, 3).Read());
  EXPECT_THAT(result.Area(), IsAbout(196));
}

TEST(MeshSlices, FillsAPillarThatHasOnlySides) {
  EXPECT_THAT(Result(Yard().Tube({8, 2}, {10, 4}, 0, 3).Read()).Area(), IsAbout(196));
}

TEST(MeshSlices, FillsADoubleSidedBoxUnlessItIsMostOfTheScene) {
  const auto add = [](Builder& scene, Point min, Point max) {
    scene.Object(ToString(min)).Block(min, max, 0, 3).Block({max.x, min.y}, {min.x, max.y}, 0, 3);
  };
  for (const double side : {2.0, 5.0}) {
    for (Builder scene : {Yard(), Builder()}) {
      if (scene.text().empty()) add(scene, {0, 0}, {20, 10});
      add(scene, {2, 2}, {2 + side, 2 + side});
      EXPECT_THAT(Result(scene.Read()).Area(), IsAbout(200 - side * side));
    }
  }
}

TEST(MeshSlices, MendsSolidsThatAreWoundWrongly) {
  Builder scene = Yard();
  scene.Object("InsideOut").Block({3, 2}, {2, 4}, 0, 3);
  scene.Object("Mixed")
      .Tube({8, 2}, {10, 4}, 0, 3)
      .Ceiling({8, 2}, {10, 4}, 3)
      .Floor({8, 2}, {10, 4});
  EXPECT_THAT(Result(scene.Read()).Area(), IsAbout(194));
}

TEST(MeshSlices, TakesABoxAroundEverythingAsARoomWhicheverWayItFaces) {
  for (const auto& [left, right] : {std::pair(0.0, 20.0), std::pair(20.0, 0.0)}) {
    const Result result(
        Builder().Block({left, 0}, {right, 10}, 0, 3).Block({2, 2}, {4, 4}, 0, 1).Read());
    EXPECT_THAT(result.Area(), IsAbout(196));
    EXPECT_EQ(result.level().frame.height, 0);
  }
}

TEST(MeshSlices, KeepsARoomWhoseSheetsFaceOutwards) {
  Builder scene = Yard().Tube({1, 1}, {19, 9}, 0, 3).Floor({1, 1}, {19, 9}, 3);
  EXPECT_TRUE(Result(scene.Read()).IsClear({10, 5}));
}

TEST(MeshSlices, MeasuresFromTheFloorWhereItIs) {
  Builder scene;
  scene.Ramp({0, 0}, {20, 10}, 0, 5);
  scene.Block({2, 2}, {2.4, 4}, 0, 1.7)
      .Block({18, 2}, {18.4, 4}, 4, 5.7)
      .Block({1, 7}, {19, 8}, 0, 9);
  const Result result(scene.Read());
  EXPECT_EQ(result.Between({2.2, 1}, {2.2, 5}), "low_cover");
  EXPECT_EQ(result.Between({18.2, 1}, {18.2, 5}), "low_cover");
  EXPECT_EQ(result.Between({1, 5}, {19, 5}), "nothing");
  EXPECT_THAT(result.Area(), IsAbout(200 - 18 - 1.6));
  EXPECT_THAT(result.level().barriers, SizeIs(3));
}

}  // namespace
}  // namespace skulk::meshes
