// The roles that names and choices give.
#include "tests/core/import/mesh_building.h"

namespace skulk::meshes {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;

Builder Navmesh(std::string_view name) {
  Builder scene;
  scene.Object(name).Floor({0, 0}, {20, 4}, 0.1).Floor({0, 6}, {20, 10}, 0.1);
  return scene.Floor({0, 4}, {8, 6}, 0.1).Floor({12, 4}, {20, 6}, 0.1);
}

TEST(MeshNavmesh, AloneBlocksSightWithItsHoles) {
  const Result result(Navmesh("Mesh").Read());
  EXPECT_NEAR(result.Area(), 192, 1e-9);
  EXPECT_EQ(result.Between({10, 1}, {10, 9}), "wall");
  EXPECT_THAT(result.Remarks(), HasSubstr("only floor"));
}

TEST(MeshNavmesh, IsTheFloorOfTheSceneryAroundIt) {
  for (const std::string name : {"Level-navmesh", "RecastNavMesh", "Walkable"}) {
    Builder scene = Navmesh(name);
    scene.Object("Scenery").Floor({-5, -5}, {25, 15}).Block({9, 4.5}, {11, 5.5}, 0, 1.2);
    const Result result(
        scene.Read(name == "Walkable" ? Choosing(Role::kFloor, {name}) : ImportOptions()));
    EXPECT_THAT(result.Area(), IsAbout(192));
    EXPECT_EQ(result.Between({10, 1}, {10, 9}), "low_cover");
    EXPECT_EQ(result.Between({8.5, 1}, {8.5, 9}), "movement_only");
  }
}

TEST(MeshNames, GiveEachRole) {
  Builder scene = Yard();
  for (int i = 0; i < 7; ++i) {
    scene.Object(fmt::format("Thing{}", i)).Block({1.0 + 2 * i, 4}, {2.0 + 2 * i, 6}, 0, 3);
  }
  const Result result(scene.Read({.selectors = {{Role::kLowCover, {"thing0"}},
                                                {Role::kMovementOnly, {"Thing1"}},
                                                {Role::kSightOnly, {"object:Thing2"}},
                                                {Role::kDoor, {"Thing3"}},
                                                {Role::kIgnored, {"Thing4"}},
                                                {Role::kPoint, {"Thing5"}},
                                                {Role::kRegion, {"Thing6"}}}}));
  std::vector<std::string> kinds(7);
  for (int i = 0; i < 7; ++i) kinds[i] = result.Between({1.5 + 2 * i, 1}, {1.5 + 2 * i, 9});
  EXPECT_THAT(kinds, ElementsAre("low_cover", "movement_only", "sight_only", "door", "nothing",
                                 "nothing", "nothing"));
  EXPECT_THAT(result.level().points, ElementsAre(Pair("Thing5", Point{11.5, 5})));
  EXPECT_NEAR(Area(result.level().regions.at("Thing6").at(0)), 2, 1e-9);
}

TEST(MeshNames, ChosenWallsLeaveOutOtherSceneryButNotItsFloor) {
  Builder scene = Yard();
  scene.Object("Art").Block({1, 1}, {3, 3}, 0, 3).Object("Hull").Block({5, 1}, {6, 2}, 0, 3);
  EXPECT_EQ(Result(scene.Read()).RoleOf("Art"), Role::kWall);
  const Result result(scene.Read(Choosing(Role::kWall, {"Hull"})));
  EXPECT_THAT(result.Area(), IsAbout(199));
  EXPECT_EQ(result.RoleOf("Art"), Role::kNone);
  EXPECT_THAT(scene.Read(Choosing(Role::kWall, {"Nope"})).definition, AsksFor("object:Hull"));
}

TEST(MeshNames, ListSceneryThatIsOnlyWalkedOnAsFloor) {
  Builder scene = Yard();
  scene.Object("Slab").Block({20, 0}, {30, 10}, -1, 0).Object("Crate").Block({1, 1}, {2, 2}, 0, 1);
  scene.Object("Room").Floor({0, 10}, {20, 20}).Sheet({0, 15}, {9, 15}, 0, 3);
  const Result result(scene.Read());
  for (const char* name : {"Ground", "Slab"}) EXPECT_EQ(result.RoleOf(name), Role::kFloor) << name;
  for (const char* name : {"Crate", "Room"}) EXPECT_EQ(result.RoleOf(name), Role::kWall) << name;
}

TEST(MeshNames, FollowTheEnginesConventions) {
  const auto area_with = [](std::string_view large, std::string_view small) {
    Builder scene = Yard();
    scene.Object(large).Block({1, 1}, {4, 4}, 0, 3).Object(small).Block({2, 2}, {3, 3}, 0, 3);
    return Result(scene.Read()).Area();
  };
  EXPECT_THAT(area_with("Rock", "Stone"), IsAbout(191));
  EXPECT_THAT(area_with("Rock", "UCX_Rock_01"), IsAbout(199));
  EXPECT_THAT(area_with("Rock", "Rock-colonly"), IsAbout(199));
  EXPECT_THAT(area_with("RockMesh", "RockCollider"), IsAbout(199));
  EXPECT_THAT(area_with("Rock_LOD1", "Rock_LOD0"), IsAbout(199));
  EXPECT_THAT(area_with("Rock-noimp", "Stone-col"), IsAbout(199));
  EXPECT_THAT(area_with("Skybox", "Stone"), IsAbout(199));
  EXPECT_THAT(area_with("Rock_01", "UCX_Rock_01_00"), IsAbout(199));
  EXPECT_THAT(area_with("Rock_LOD0", "UBX_Rock_00"), IsAbout(199));
  EXPECT_THAT(area_with("Rock.001", "Rock-colonly.001"), IsAbout(199));
  EXPECT_THAT(area_with("Rock_big", "Rock$colonly_big"), IsAbout(199));
  EXPECT_THAT(area_with("Rock$noimp_old", "Stone"), IsAbout(199));
  for (const char* another : {"UCX_RockB", "UCX_RockB2", "RockB-colonly", "Rock_2-colonly"}) {
    EXPECT_THAT(area_with("Rock", another), IsAbout(191)) << another;
  }
}

TEST(MeshNames, MakeDoorsOfThisStoreyAndGlass) {
  Builder scene = TwoStoreys();
  scene.Object("Door")
      .Block({2, 4}, {2.1, 5}, 0, 2)
      .Object("UCX_Door")
      .Block({2, 4}, {2.1, 5}, 0, 2);
  scene.Object("Door.001").Sheet({12, 7}, {12, 9}, 3, 5);
  scene.Object("Pane").Line("usemtl Glass").Sheet({2, 7}, {2, 9}, 0, 3);
  const Result below(scene.Read());
  EXPECT_EQ(below.Between({1, 4.5}, {3, 4.5}), "door");
  EXPECT_EQ(below.Between({1, 8}, {3, 8}), "movement_only");
  EXPECT_EQ(below.Between({11, 8}, {13, 8}), "nothing");
  EXPECT_EQ(Result(scene.Read({.floor_height = 3})).Between({11, 8}, {13, 8}), "door");
}

TEST(MeshNames, TakeWaterOnTheFloorAsMovementOnly) {
  const Builder scene = Yard().Object("Pond").Floor({2, 2}, {6, 6}, 0.01);
  EXPECT_THAT(Result(scene.Read(Choosing(Role::kMovementOnly, {"Pond"}))).Area(), IsAbout(184));
}

TEST(MeshNames, MakeRoutesOfTheLinesOnThisStorey) {
  Builder scene = TwoStoreys();
  scene.Object("Round").Face({{1, 0, 5}, {4, 0, 5}, {4, 0, 9}}, "l");
  scene.Object("Upstairs").Face({{11, 3, 5}, {12, 3, 9}}, "l");
  const Result result(scene.Read());
  EXPECT_THAT(result.level().routes, ElementsAre(Pair("Round", Polyline{{1, 5}, {4, 5}, {4, 9}})));
  EXPECT_THAT(Result(scene.Read({.floor_height = 3})).level().routes, ElementsAre(Key("Upstairs")));
  EXPECT_THAT(scene.Read(Choosing(Role::kFloor, {"Round"})).definition, AsksFor("floors: "));
}

}  // namespace
}  // namespace skulk::meshes
