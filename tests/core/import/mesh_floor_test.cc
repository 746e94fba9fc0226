// What is taken as floor.
#include "tests/core/import/mesh_building.h"

namespace skulk::meshes {
namespace {

using testing::HasSubstr;

TEST(MeshFloor, LeavesOutRoofsCeilingsAndTheTopsOfWalls) {
  Builder scene;
  scene.Block({0, 0}, {20, 10}, -0.5, 0).Block({-1, -1}, {21, 11}, 3, 3.3);
  scene.Block({-1, -1}, {0, 11}, -0.5, 3).Block({20, -1}, {21, 11}, -0.5, 3);
  const Result result(scene.Read());
  EXPECT_NEAR(result.Area(), 200, 1e-9);
  EXPECT_EQ(result.level().frame.height, 0);
  EXPECT_THAT(result.Remarks(), HasSubstr("floor at heights 0 (area 200), 3.3 (area 264)"));
}

TEST(MeshFloor, GoesBySlope) {
  const Builder scene = Yard().Ramp({20, 0}, {22, 10}, 0, 2).Ramp({-2, 0}, {0, 10}, 3, 0);
  EXPECT_THAT(Result(scene.Read()).Area(), IsAbout(220));
  EXPECT_THAT(Result(scene.Read({.max_slope = 30})).Area(), IsAbout(200));
  EXPECT_THAT(Result(scene.Read({.max_slope = 60})).Area(), IsAbout(240));
}

TEST(MeshFloor, WalksOverABevelledKerb) {
  const Result result(
      Yard().Ramp({20, 0}, {20.1, 10}, 0, 0.2).Floor({20.1, 0}, {30, 10}, 0.2).Read());
  EXPECT_EQ(result.Between({5, 5}, {25, 5}), "nothing");
}

TEST(MeshFloor, JoinsTilesAcrossCracks) {
  Builder scene;
  scene.Turn(31);
  for (int i = 0; i < 10; ++i) {
    for (int j = 0; j < 10; ++j) scene.Block({i * 1.0, j * 1.0}, {i + 0.995, j + 0.995}, -0.1, 0);
  }
  const Result result(scene.Read());
  EXPECT_THAT(result.Area(), IsAbout(9.995 * 9.995));
  EXPECT_EQ(VertexCount(result.level()), 4);
}

TEST(MeshFloor, ClimbsARampToAPlatformWhoseEdgeIsALedge) {
  Builder scene = Yard();
  scene.Block({12, 2}, {18, 8}, 0, 1.2).Ramp({8, 4}, {12, 6}, 0, 1.2);
  const Result result(scene.Read());
  EXPECT_EQ(result.Between({5, 5}, {15, 5}), "nothing");
  EXPECT_EQ(result.Between({15, 1}, {15, 5}), "low_cover");
  EXPECT_EQ(result.Between({10, 1}, {10, 5}), "movement_only");
  EXPECT_THAT(result.Area(), IsAbout(200));
  EXPECT_EQ(result.Parts(), 1);
}

TEST(MeshFloor, GoesOverAHillThatStandsOnTheGround) {
  Builder scene = Yard();
  scene.Ramp({2, 0}, {9, 10}, -1, 3).Floor({9, 0}, {9.2, 10}, 3).Ramp({9.2, 0}, {18, 10}, 3, -1);
  EXPECT_EQ(Result(scene.Read()).Between({1, 5}, {19, 5}), "nothing");
}

TEST(MeshFloor, LetsSightCrossAPit) {
  Builder scene;
  scene.Block({0, 0}, {20, 4}, -1, 0).Block({0, 6}, {20, 10}, -1, 0);
  scene.Block({0, 4}, {8, 6}, -1, 0).Block({12, 4}, {20, 6}, -1, 0);
  const Result result(scene.Read());
  EXPECT_EQ(result.Between({10, 1}, {10, 9}), "movement_only");
  EXPECT_THAT(result.Area(), IsAbout(192));
}

TEST(MeshFloor, MeasuresWhatHasNoFloorUnderIt) {
  for (const auto& [top, kind] : {std::pair(1.0, "low_cover"), std::pair(3.0, "wall")}) {
    Builder scene;
    scene.Floor({0, 0}, {20, 4})
        .Floor({0, 6}, {20, 10})
        .Floor({0, 4}, {8, 6})
        .Floor({12, 4}, {20, 6});
    const Result result(scene.Tube({8, 4}, {12, 6}, 0, top).Read());
    EXPECT_EQ(result.Between({10, 1}, {10, 9}), kind);
    EXPECT_THAT(result.Area(), IsAbout(192));
  }
}

TEST(MeshFloor, SeesOverALowWallBetweenTwoFloors) {
  const Result result(Yard().Block({20, 0}, {20.3, 10}, 0, 1).Floor({20.3, 0}, {30, 10}).Read());
  EXPECT_EQ(result.Between({15, 5}, {25, 5}), "low_cover");
}

TEST(MeshFloor, IsTheBoxAroundWallsThatHaveNone) {
  Builder scene;
  scene.Block({0, 0}, {20, 0.5}, 1, 4).Block({0, 9.5}, {20, 10}, 1, 4).Block({5, 4}, {7, 6}, 1, 4);
  const Result result(scene.Read());
  EXPECT_THAT(result.Area(), IsAbout(176));
  EXPECT_EQ(result.level().frame.height, 1);
  EXPECT_THAT(result.Remarks(), HasSubstr("no floor was found"));
}

TEST(MeshFloor, MayFaceDown) {
  const Result result(
      Builder().Face({{0, 0, 0}, {20, 0, 0}, {0, 0, 10}}).Block({2, 2}, {3, 3}, 0, 3).Read());
  EXPECT_THAT(result.Area(), IsAbout(99));
  EXPECT_THAT(result.Remarks(), HasSubstr("faces down"));
}

TEST(MeshFloor, MayHaveAPieceThatFacesDown) {
  const Result result(Yard().Ceiling({20, 0}, {30, 10}, 0).Block({24, 4}, {26, 6}, 0, 3).Read());
  EXPECT_THAT(result.Area(), IsAbout(296));
  EXPECT_THAT(result.Remarks(), HasSubstr("area of 100 at the storey's height faces down"));
}

TEST(MeshFloor, IsNotTheCeilingOfTheStoreyBelow) {
  const Builder scene = Yard().Ceiling({0, 0}, {10, 10}, 3).Floor({10, 0}, {20, 10}, 3);
  const Result result(scene.Read({.floor_height = 3}));
  EXPECT_THAT(result.Area(), IsAbout(100));
  EXPECT_THAT(result.Remarks(), HasSubstr("left out as the ceiling"));
}

}  // namespace
}  // namespace skulk::meshes
