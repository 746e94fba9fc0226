#include "core/import/import_job.h"
#include "core/import/xml.h"
#include "tests/core/import/importing.h"

namespace skulk {
namespace {

using enum Role;
using testing::ElementsAre;
using testing::Key;

TEST(Bundle, FollowsOnlyRelativePathsFromTheFileThatNamesThem) {
  std::vector<std::string> asked;
  Bundle bundle =
      Bundle::Of("map.tmx", "", [&](const std::string& path) -> absl::StatusOr<std::string> {
        asked.push_back(path);
        if (path.ends_with(".tsx")) return "tiles";
        return absl::NotFoundError("");
      }).value();
  const Bundle::File tiles = bundle.Open("..\\art/./a.tsx", "map.tmx").value();
  EXPECT_EQ(tiles.bytes, "tiles");
  for (const char* reference : {"../b.tx", "/srv/a.tsx", "C:\\a.tsx", "file:///a.tsx", ""}) {
    EXPECT_THAT(bundle.Open(reference, tiles.path),
                FailsWith(absl::StatusCode::kNotFound, "../art/a.tsx"));
  }
  EXPECT_THAT(asked, ElementsAre("../art/a.tsx", "../b.tx"));
  EXPECT_THAT(bundle.missing(), ElementsAre("../b.tx"));
  EXPECT_THAT(bundle.Add("./map.tmx", ""), IsInvalid("is given twice"));
}

TEST(Catalogue, GuessesOnlyFromPlainNames) {
  for (const char* name : {"Walls", "COLLISION", "outerWall_2", "collides=true", "type=wall"}) {
    EXPECT_EQ(RoleNamedBy(name), kWall) << name;
  }
  for (const char* name :
       {"wall lamps", "NoCollision", "collides=false", "solid=0", "wall door", ""}) {
    EXPECT_EQ(RoleNamedBy(name), kNone) << name;
  }
  EXPECT_EQ(RoleNamedBy("Glass"), kMovementOnly);
}

TEST(Catalogue, PutsAChoiceBeforeAGuessAndTheParticularBeforeTheGeneral) {
  Catalogue catalogue;
  const auto declare = [&](const char* kind, const char* name) {
    const PartId part = catalogue.Declare(kind, name);
    catalogue.Count(part, "shape");
    return part;
  };
  const PartId walls = declare("layer", "Walls");
  const PartId rock = declare("layer", "Rock face");
  const PartId crate = declare("class", "Rock crate");
  const PartId door = declare("class", "door");
  const PartId moss = declare("class", "moss");
  ASSERT_TRUE(catalogue
                  .Decide({.selectors = {{kWall, {"rock*"}},
                                         {kLowCover, {"CLASS:rock crate"}},
                                         {kIgnored, {"moss"}}}})
                  .ok());
  const auto role_of = [&](std::vector<PartId> parts) { return catalogue.RoleOf(parts); };
  EXPECT_EQ(role_of({walls}), kNone);
  EXPECT_EQ(role_of({walls, door}), kDoor);
  EXPECT_EQ(role_of({rock, door}), kWall);
  EXPECT_EQ(role_of({rock, crate}), kLowCover);
  EXPECT_EQ(role_of({moss, rock}), kNone);
  EXPECT_THAT(catalogue.Decide(Choosing(kWall, {"stone"})),
              AsksFor(R"(walls: nothing in the file is "stone"; it has "layer:Walls")"));
}

TEST(ImportJob, NamesScalesAndLeavesOutWhatARoleCannotUse) {
  Bundle bundle = Bundle::Of("a", "").value();
  const ImportOptions options = {.scale = 2};
  const Context context;
  ImportJob job(bundle, options, context);
  const Polyline line = {{0, 0}, {1, 2}};
  for (const Role role : {kWall, kDoor, kDoor, kFloor}) ASSERT_TRUE(job.Add(role, line).ok());
  for (const char* name : {"a_2", "a", "a"}) ASSERT_TRUE(job.Add(kRoute, line, {name}).ok());
  ASSERT_TRUE(job.Add(kDoor, Point{1, 1}).ok());
  const LevelDefinition level = job.Finish().value();
  ASSERT_EQ(level.barriers.size(), 3);
  EXPECT_EQ(level.barriers[2].switch_key, "door2");
  EXPECT_TRUE(level.floors.empty());
  EXPECT_THAT(level.routes, ElementsAre(Key("a"), Key("a_2"), Key("a_3")));
  EXPECT_EQ(level.routes.at("a")[1], (Point{2, 4}));
  EXPECT_THAT(job.Expand(int64_t{1} << 40), IsTooLarge("expands"));
}

TEST(Xml, ExpandsNoEntityAndRefusesDeepNesting) {
  const std::string text =
      R"(<?xml version="1.0"?><!-- <b> --><!DOCTYPE a [<!ENTITY e "boom">]><s:a v="&e;"/>)";
  EXPECT_EQ(RootElementOf(text), "a");
  EXPECT_STREQ(ParseXml(text).value()->first_child().attribute("v").value(), "&e;");
  std::string deep;
  for (int i = 0; i < 100; ++i) deep = fmt::format("<g>{}</g>", deep);
  EXPECT_THAT(ParseXml(deep), IsTooLarge("nested"));
  EXPECT_THAT(ParseXml("<a>\n<b>"), IsInvalid("line 2"));
}

TEST(Import, RefusesAnOptionThatWouldDoNothing) {
  const Files files = {{"a.wkt", "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))"}};
  EXPECT_EQ(WalkableAreaOf(Imported(files)), 16);
  EXPECT_THAT(Imported(files, {.eye_height = 2}).definition,
              IsInvalid("eye_height: it does not apply to WKT"));
}

}  // namespace
}  // namespace skulk
