#include <numbers>

#include "tests/core/import/importing.h"

namespace skulk {
namespace {

using enum Role;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;

constexpr std::string_view kDefinitions = R"("jsonVersion":"1.5.3","defs":{
  "layers":[{"uid":1,"identifier":"Collisions","__type":"IntGrid",
             "intGridValuesGroups":[{"uid":4,"identifier":"Wet"}],
             "intGridValues":[{"value":3,"identifier":"water","groupUid":4},
                              {"value":1,"identifier":"walls"},{"value":2,"identifier":null}]}],
  "entities":[{"uid":7,"identifier":"Guard","fieldDefs":[
                 {"identifier":"beat","editorDisplayMode":"PointPathLoop"}]},
              {"uid":8,"identifier":"Pillar","renderMode":"Ellipse"}],
  "tilesets":[{"uid":9,"tileGridSize":10,"enumTags":[{"enumValueId":"Rock","tileIds":[5]}]}]})";

// Of 2 by 2 cells.
std::string IntGrid(std::string_view values, std::string_view more = R"("__gridSize":10)") {
  return fmt::format(R"({{"__identifier":"Collisions","__type":"IntGrid","layerDefUid":1,
                          "__cWid":2,"__cHei":2,"intGridCsv":[{}],{}}})",
                     values, more);
}

std::string Entities(std::string_view entities) {
  return fmt::format(R"({{"__identifier":"Things","__type":"Entities","__gridSize":4,
                          "__pxTotalOffsetX":1,"entityInstances":[{}]}})",
                     entities);
}

// Of 20 by 20 pixels.
std::string LevelOf(std::string_view name, std::string_view layers, Point place = {-1, -1},
                    int depth = 0) {
  return fmt::format(R"({{"identifier":"{}","pxWid":20,"pxHei":20,"worldX":{},"worldY":{},
                          "worldDepth":{},"layerInstances":[{}]}})",
                     name, place.x, place.y, depth, layers);
}

std::string Project(std::string_view levels, std::string_view layout = "LinearHorizontal") {
  return fmt::format(R"({{{},"worldLayout":"{}","worlds":[],"levels":[{}]}})", kDefinitions, layout,
                     levels);
}

Import FromLayers(std::string_view layers, const ImportOptions& options = {}) {
  return Imported({{"game.ldtk", Project(LevelOf("A", layers))}}, options);
}

Corners Bounds(const Import& import) {
  const Box box = BoundsOf(import.definition.value());
  return {box.min, box.max};
}

TEST(Ldtk, LooksUpValuesByNumber) {
  const std::string grid = IntGrid("0,1,3,2");
  const Import guessed = FromLayers(grid);
  EXPECT_EQ(guessed.format, "LDtk");
  EXPECT_EQ(WallBounds(guessed), Corners({10, 0}, {20, 10}));
  EXPECT_THAT(guessed.remarks, Contains(HasSubstr("\"water\" of \"Collisions\" is not named")));
  EXPECT_EQ(WalkableAreaOf(FromLayers(grid, Choosing(kWall, {"collisions"}))), 100);
  EXPECT_EQ(WallBounds(FromLayers(grid, Choosing(kWall, {"wet"}))), Corners({0, 10}, {10, 20}));
  EXPECT_EQ(WallBounds(FromLayers(grid, Choosing(kWall, {"Collisions=2"}))),
            Corners({10, 10}, {20, 20}));
  const Import wet = FromLayers(grid, Choosing(kMovementOnly, {"water"}));
  EXPECT_EQ(WalkableAreaOf(wet), 200);
  EXPECT_EQ(Scene(*Compiled(wet)).OpenArea(), 300);
}

TEST(Ldtk, GivesEachLayerItsGridAndOffsetWithinTheLevel) {
  EXPECT_EQ(WallBounds(FromLayers(IntGrid(
                "0,0,0,1", R"("__gridSize":4,"__pxTotalOffsetX":3,"__pxTotalOffsetY":-1)"))),
            Corners({7, 3}, {11, 7}));
  EXPECT_EQ(WallBounds(FromLayers(IntGrid("0,0,0,1", R"("__gridSize":16)"))),
            Corners({16, 16}, {20, 20}));
}

TEST(Ldtk, ReadsTileLayersAndTheirTags) {
  const std::string tiles =
      R"({"__identifier":"Props","__type":"Tiles","__gridSize":10,"__tilesetDefUid":9,
      "gridTiles":[{"px":[0,0],"t":5,"f":3},{"px":[10,0],"t":6}]})";
  EXPECT_EQ(WalkableAreaOf(FromLayers(tiles, Choosing(kWall, {"Props"}))), 200);
  EXPECT_EQ(WallBounds(FromLayers(tiles, Choosing(kWall, {"rock"}))), Corners({0, 0}, {10, 10}));
  const std::string art = R"({"__identifier":"Walls","__type":"AutoLayer","__gridSize":10,
      "autoLayerTiles":[{"px":[0,0]},{"px":[10,0]}]})";
  EXPECT_EQ(WalkableAreaOf(FromLayers(art)), 200);
  EXPECT_EQ(WalkableAreaOf(FromLayers(art + "," + IntGrid("1,0,0,0"))), 300);
}

TEST(Ldtk, PlacesEntitiesByTheirPivots) {
  const std::string layers = IntGrid("1,0,0,0") + "," + Entities(R"(
      {"__identifier":"Door","px":[14,10],"__pivot":[0.5,1],"width":2,"height":10},
      {"__identifier":"Pillar","defUid":8,"px":[4,15],"__pivot":[0.5,0.5],"width":8,"height":8})");
  const Import guessed = FromLayers(layers);
  EXPECT_EQ(WalkableAreaOf(guessed), 280);
  EXPECT_EQ(guessed.definition->barriers[0].switch_key, "Door");
  EXPECT_THAT(guessed.definition->points, ElementsAre(Pair("Pillar", Point{5, 15})));
  EXPECT_EQ(WallBounds(FromLayers(layers, Choosing(kWall, {"Door"}))), Corners({14, 0}, {16, 10}));
  EXPECT_EQ(WalkableAreaOf(FromLayers(layers, Choosing(kWall, {"Collisions"}))), 300);
  EXPECT_NEAR(WalkableAreaOf(FromLayers(layers, Choosing(kWall, {"Pillar"}))),
              400 - 16 * std::numbers::pi, 1);
}

TEST(Ldtk, BeginsAPatrolWhereItsEntityStands) {
  const auto routes = [](std::string_view field, const ImportOptions& options = {}) {
    const std::string guard = fmt::format(R"({{"__identifier":"Guard","defUid":7,"px":[2,16],
        "__pivot":[0.5,1],"width":4,"height":8,"fieldInstances":[{{"__identifier":"{}",
        "__type":"Array<Point>","__value":[{{"cx":4,"cy":3}},null]}}]}})",
                                          field);
    return FromLayers(IntGrid("1,0,0,0") + "," + Entities(guard), options)
        .definition.value()
        .routes;
  };
  const Polyline there = {{3, 14}, {19, 14}};
  EXPECT_THAT(routes("patrol"), ElementsAre(Pair("Guard", there)));
  EXPECT_THAT(routes("beat"), ElementsAre(Pair("Guard", Polyline{{3, 14}, {19, 14}, {3, 14}})));
  EXPECT_THAT(routes("targets"), ElementsAre());
  EXPECT_THAT(routes("targets", Choosing(kRoute, {"Guard"})), ElementsAre(Pair("Guard", there)));
}

TEST(Ldtk, LaysOutEveryKindOfWorld) {
  const std::string grid = IntGrid("1,0,0,0");
  const auto bounds = [&](std::string_view layout, const std::string& pick = "") {
    const std::string levels = LevelOf("A", grid, {-40, 0}) + "," + LevelOf("B", grid, {100, 60});
    return Bounds(Imported({{"game.ldtk", Project(levels, layout)}}, {.pick = pick}));
  };
  EXPECT_EQ(bounds("LinearHorizontal"), Corners({0, 0}, {40, 20}));
  EXPECT_EQ(bounds("LinearVertical"), Corners({0, 0}, {20, 40}));
  EXPECT_EQ(bounds("Free"), Corners({-40, 0}, {120, 80}));
  EXPECT_EQ(bounds("GridVania"), Corners({-40, 0}, {120, 80}));
  EXPECT_EQ(bounds("Free", "b"), Corners({0, 0}, {20, 20}));
}

TEST(Ldtk, TakesALevelWhoseWallsAreEmptyAsAnOpenFloor) {
  const Files files = {{"game.ldtk", Project(LevelOf("A", IntGrid("1,0,0,0")) + "," +
                                             LevelOf("B", IntGrid("0,0,0,0")))}};
  const Import guessed = Imported(files, {.pick = "B"});
  EXPECT_EQ(WalkableAreaOf(guessed), 400);
  EXPECT_THAT(guessed.remarks, Contains(HasSubstr("open floor")));
  ImportOptions chosen = Choosing(kWall, {"Collisions"});
  chosen.pick = "B";
  EXPECT_EQ(WalkableAreaOf(Imported(files, chosen)), 400);
}

TEST(Ldtk, PicksAmongWorldsAndDepths) {
  const Files files = {
      {"game.ldtk",
       fmt::format(R"({{{},"worldLayout":null,"levels":[],"worlds":[
      {{"identifier":"Keep","worldLayout":"Free","levels":[{},{}]}},
      {{"identifier":"Cave","worldLayout":"LinearVertical","levels":[{}]}}]}})",
                   kDefinitions, LevelOf("Roof", IntGrid("1,1,0,0"), {}, 1),
                   LevelOf("Hall", IntGrid("1,0,0,0"), {}), LevelOf("Pit", IntGrid("1,1,1,0")))}};
  const Import usual = Imported(files);
  EXPECT_EQ(WalkableAreaOf(usual), 300);
  EXPECT_THAT(usual.remarks, ElementsAre(HasSubstr("\"Keep\" is read"), HasSubstr("depth 0")));
  EXPECT_THAT(usual.picks, ElementsAre(Key("Keep"), Key("Keep@0"), Key("Keep@1"), Key("Cave"),
                                       Key("Roof"), Key("Hall"), Key("Pit")));
  EXPECT_EQ(WalkableAreaOf(Imported(files, {.pick = "Keep@1"})), 200);
  EXPECT_EQ(WalkableAreaOf(Imported(files, {.pick = "cave"})), 100);
  EXPECT_THAT(Imported(files, {.pick = "Moon"}).definition, AsksFor("pick: no world or level"));
}

TEST(Ldtk, OpensOnlyTheLevelFilesThatItNeeds) {
  const auto stub = [](std::string_view name) {
    return fmt::format(R"({{"identifier":"{0}","pxWid":20,"pxHei":20,"layerInstances":null,
                            "externalRelPath":"game/{0}.ldtkl"}})",
                       name);
  };
  const std::string level = LevelOf("B", IntGrid("1,0,0,0"));
  Bundle bundle =
      Bundle::Of("game.ldtk", Project(stub("A") + "," + stub("B") + "," + stub("C"))).value();
  ASSERT_TRUE(bundle.Add("game/B.ldtkl", "\xEF\xBB\xBF" + level).ok());
  EXPECT_EQ(WalkableAreaOf(ImportLevel(bundle, {.pick = "B"})), 300);
  EXPECT_THAT(bundle.missing(), ElementsAre());
  EXPECT_THAT(ImportLevel(bundle, {}).definition,
              FailsWith(absl::StatusCode::kNotFound, "A.ldtkl"));
  EXPECT_THAT(bundle.missing(), ElementsAre("game/A.ldtkl", "game/C.ldtkl"));
  EXPECT_EQ(WalkableAreaOf(Imported({{"B.ldtkl", level}})), 300);
}

TEST(Ldtk, ReadsTheCellsOfOldVersions) {
  EXPECT_EQ(
      WallBounds(FromLayers(R"({"__identifier":"Collisions","__type":"IntGrid","layerDefUid":1,
      "__cWid":2,"__cHei":2,"__gridSize":10,"intGrid":[{"coordId":2,"v":0}]})")),
      Corners({0, 10}, {10, 20}));
}

TEST(Ldtk, SaysWhereAFileIsDamaged) {
  EXPECT_THAT(FromLayers(IntGrid("1,0,0")).definition,
              IsInvalid("levels[0].layerInstances[0].intGridCsv: expected a list of 4"));
  EXPECT_THAT(FromLayers(IntGrid("1,0,0,0", R"("__gridSize":0)")).definition,
              IsInvalid("__gridSize"));
  EXPECT_THAT(FromLayers(R"({"__type":"Voxels","__gridSize":1})").definition,
              IsInvalid("\"Voxels\""));
  EXPECT_THAT(Imported({{"game.ldtk", Project("", "Spiral")}}).definition, IsInvalid("\"Spiral\""));
  EXPECT_THAT(Imported({{"game.ldtk", Project("")}}).definition, IsInvalid("no levels"));
}

}  // namespace
}  // namespace skulk
