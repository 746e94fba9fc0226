// Which storey is taken, and how far its stairs are followed.
#include "tests/core/import/mesh_building.h"

namespace skulk::meshes {
namespace {

using testing::HasSubstr;

TEST(MeshStoreys, ListsARaisedFloorThatNoWalkReaches) {
  Builder scene;
  scene.Floor({-40, -40}, {60, 50}, -1).Block({0, 0}, {20, 10}, -1, 0);
  EXPECT_THAT(Result(scene.Read()).Remarks(), HasSubstr(", 0 (area 200); floor_height"));
  const Result raised(scene.Read({.floor_height = 0}));
  EXPECT_EQ(raised.level().frame.height, 0);
  EXPECT_THAT(raised.Area(), IsAbout(200));
  scene.Ramp({-4, 0}, {0, 2}, -1, 0);
  EXPECT_THAT(Result(scene.Read()).Remarks(), HasSubstr("the only one"));
}

TEST(MeshStoreys, AreNotPicked) {
  EXPECT_THAT(Yard().Read({.pick = "1"}).definition, IsInvalid("--floor-height"));
}

TEST(MeshStoreys, TakesTheLowestLargeOneAndItsHalfOfTheStairs) {
  const Result result(TwoStoreys().Read());
  EXPECT_EQ(result.level().frame.height, 0);
  EXPECT_EQ(result.Between({1, 1}, {7.4, 1}), "nothing");
  EXPECT_FALSE(result.IsClear({9, 1}));
  EXPECT_FALSE(result.IsClear({17.5, 4.5}));
  EXPECT_TRUE(result.IsClear({14.5, 5}));
  EXPECT_THAT(result.Area(), IsAbout(200 - 5 - 1));
  EXPECT_THAT(result.Remarks(), HasSubstr("followed up to height 1.5"));
}

TEST(MeshStoreys, TakesTheOneAtAHeightOrUnderSomeoneThere) {
  for (const double height : {3.0, 3.2, 4.5}) {
    const Result result(TwoStoreys().Read({.floor_height = height}));
    EXPECT_EQ(result.level().frame.height, 3);
    EXPECT_TRUE(result.IsClear({17.5, 4.5}));
    EXPECT_EQ(result.Between({8, 1}, {15, 1}), "nothing");
    EXPECT_THAT(result.Area(), IsAbout(100 - 2 + 6));
  }
  EXPECT_THAT(TwoStoreys().Read({.floor_height = 30}).definition,
              AsksFor("floor_height: there is no floor at 30; there is at 0 (area"));
}

TEST(MeshStoreys, FollowsStairsForHalfOfTheStoreysHeight) {
  EXPECT_THAT(Result(TwoStoreys().Read({.floor_height = 3, .storey_height = 1})).Area(),
              IsAbout(100));
}

TEST(MeshStoreys, LeavesNoRoomUnderTheLowPartOfARampThatLeavesIt) {
  const Result result(Yard().Ramp({4, 4}, {16, 6}, 0, 3).Read({.storey_height = 1}));
  EXPECT_TRUE(result.IsClear({5, 5}));
  EXPECT_FALSE(result.IsClear({9, 5}));
  EXPECT_TRUE(result.IsClear({14, 5}));
}

TEST(MeshStoreys, StaysUnderABridge) {
  Builder scene;
  scene.Floor({0, 0}, {100, 100}).Ramp({10, 10}, {16, 12}, 0, 3).Block({16, 10}, {26, 12}, 2.8, 3);
  EXPECT_EQ(Result(scene.Read()).Between({20, 5}, {20, 15}), "nothing");
}

}  // namespace
}  // namespace skulk::meshes
