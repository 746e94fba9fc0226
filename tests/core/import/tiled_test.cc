#include <absl/strings/escaping.h>
#include <zlib.h>
#include <zstd.h>

#include <numbers>

#include "tests/core/import/importing.h"

namespace skulk {
namespace {

using enum Role;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;

constexpr uint32_t kFlipX = 0x8000'0000;
constexpr uint32_t kFlipY = 0x4000'0000;
constexpr uint32_t kSwap = 0x2000'0000;
constexpr double kMapArea = 1600;

// Of 4 by 4 cells of 10 pixels.
std::string Tmx(std::string_view body, std::string_view attributes = "orientation='orthogonal'") {
  return fmt::format("<map {} width='4' height='4' tilewidth='10' tileheight='10'>\n{}</map>",
                     attributes, body);
}

std::string Tmj(std::string_view layers, std::string_view tilesets = "") {
  return fmt::format(R"({{"width":4,"height":4,"tilewidth":10,"tileheight":10,"version":1.2,
                          "layers":[{}],"tilesets":[{}]}})",
                     layers, tilesets);
}

// The gids begin in the second column of the second row.
std::string TileLayer(std::string_view name, std::vector<uint32_t> gids) {
  gids.insert(gids.begin(), 5, 0);
  gids.resize(16);
  std::string csv;
  for (const uint32_t gid : gids) csv += (csv.empty() ? "" : ",") + std::to_string(gid);
  return fmt::format("<layer name='{}'><data encoding='csv'>{}</data></layer>", name, csv);
}

std::string Objects(std::string_view name, std::string_view objects) {
  return fmt::format("<objectgroup name='{}'>{}</objectgroup>", name, objects);
}

// Tile 0 has a shape of 4 by 2 in its top left corner, and the others have none.
std::string Tileset(std::string_view attributes = "tilewidth='10' tileheight='10'",
                    std::string_view more = "") {
  return fmt::format(
      "<tileset firstgid='1' name='art' {}>{}<tile id='0'><objectgroup>"
      "<object width='4' height='2'/></objectgroup></tile></tileset>",
      attributes, more);
}

Import FromTmx(std::string_view body, const ImportOptions& options = {}) {
  return Imported({{"map.tmx", Tmx(body)}}, options);
}

std::string Base64(const std::string& bytes) { return absl::Base64Escape(bytes); }

std::string Deflated(std::string bytes, int window_bits) {
  z_stream stream = {};
  deflateInit2(&stream, 6, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY);
  std::string packed(bytes.size() + 100, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string Packed(const std::string& bytes, std::string_view compression) {
  if (compression.empty()) return bytes;
  if (compression != "zstd") return Deflated(bytes, compression == "gzip" ? 31 : 15);
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

Import FromBase64(const std::string& packed, std::string_view compression) {
  return FromTmx(fmt::format(
      "<layer name='Walls'><data encoding='base64' compression='{}'>\n  {}\n </data></layer>",
      compression, Base64(packed).insert(4, "\n  ")));
}

TEST(Tiled, MergesALayerOfTilesOnTheMapsExtent) {
  const Import import = FromTmx(TileLayer("Walls", {7, 8, 0, 0, 9}));
  EXPECT_EQ(import.format, "Tiled");
  EXPECT_EQ(WalkableAreaOf(import), kMapArea - 300);
  EXPECT_EQ(VertexCount(*import.definition), 4 + 6);
  EXPECT_EQ(import.definition->frame, (Frame{.y_down = true, .units = "pixels"}));
}

TEST(Tiled, ReadsEveryEncodingAlike) {
  const Corners expected = {{10, 10}, {14, 20}};
  std::string bytes(64, '\0');
  bytes[20] = 1;
  bytes[23] = 0x40;
  std::string elements;
  for (int i = 0; i < 16; ++i) elements += i == 5 ? "<tile gid='1073741825'/>" : "<tile/>";
  const std::string tileset = R"({"firstgid":1,"tilewidth":10,"tileheight":10,"tiles":[{"id":0,
      "objectgroup":{"objects":[{"width":4,"height":10}]}}]})";
  EXPECT_EQ(WallBounds(FromTmx("<layer name='Walls'><data>" + elements + "</data></layer>")),
            Corners({10, 10}, {20, 20}));
  for (const std::string_view compression : {"", "zlib", "gzip", "zstd"}) {
    const std::string packed = Packed(bytes, compression);
    EXPECT_EQ(WallBounds(FromBase64(packed, compression)), Corners({10, 10}, {20, 20}));
    const std::string layer =
        fmt::format(R"({{"type":"tilelayer","encoding":"base64","compression":"{}","data":"{}"}})",
                    compression, Base64(packed));
    EXPECT_EQ(WallBounds(Imported({{"map.json", Tmj(layer, tileset)}})), expected);
    EXPECT_THAT(FromBase64(packed.substr(0, packed.size() - 5), compression).definition,
                IsInvalid("line 2: the "));
    EXPECT_THAT(FromBase64(Packed(std::string(1 << 20, '\0'), compression), compression).definition,
                IsInvalid("more tiles than its size"));
  }
  EXPECT_THAT(FromBase64(bytes, "lzma").definition, IsInvalid("compression \"lzma\""));
}

TEST(Tiled, BlocksByATilesShapesOrElseByAllOfIt) {
  const std::string map = Tileset() + TileLayer("Props", {1, 2});
  const Import chosen = FromTmx(map, Choosing(kWall, {"props"}));
  EXPECT_EQ(WalkableAreaOf(chosen), kMapArea - 108);
  EXPECT_THAT(chosen.remarks, Contains(HasSubstr("tiles with none (1) block whole")));
  EXPECT_EQ(WalkableAreaOf(FromTmx(map)), kMapArea - 8);
  EXPECT_EQ(WalkableAreaOf(FromTmx(map, Choosing(kWall, {"collision shapes"}))), kMapArea - 8);
  EXPECT_EQ(WalkableAreaOf(FromTmx(
                map, {.selectors = {{kWall, {"Props"}}, {kIgnored, {"collision shapes"}}}})),
            kMapArea - 200);
  EXPECT_EQ(WalkableAreaOf(FromTmx(map, Choosing(kFloor, {"Props"}))), 200 - 8);
  EXPECT_EQ(WalkableAreaOf(FromTmx(map, Choosing(kWall, {"tile:art/1"}))), kMapArea - 100);
}

TEST(Tiled, SwapsAxesBeforeItFlips) {
  const std::map<uint32_t, Corners> expected = {{0, {{10, 10}, {14, 12}}},
                                                {0x1000'0000, {{10, 10}, {14, 12}}},
                                                {kFlipX, {{16, 10}, {20, 12}}},
                                                {kFlipY, {{10, 18}, {14, 20}}},
                                                {kFlipX | kFlipY, {{16, 18}, {20, 20}}},
                                                {kSwap, {{10, 10}, {12, 14}}},
                                                {kSwap | kFlipX, {{18, 10}, {20, 14}}},
                                                {kSwap | kFlipY, {{10, 16}, {12, 20}}},
                                                {kSwap | kFlipX | kFlipY, {{18, 16}, {20, 20}}}};
  for (const auto& [flags, corners] : expected)
    EXPECT_EQ(WallBounds(FromTmx(Tileset() + TileLayer("a", {1 | flags}))), corners) << flags;
}

TEST(Tiled, GrowsLargeTilesUpAndRight) {
  const auto bounds = [](std::string_view attributes, uint32_t gid, std::string_view more = "") {
    return WallBounds(FromTmx(Tileset(attributes, more) + TileLayer("Walls", {gid})));
  };
  const std::string tall = "tilewidth='10' tileheight='20'";
  EXPECT_EQ(bounds(tall, 1), Corners({10, 0}, {14, 2}));
  EXPECT_EQ(bounds(tall, 2), Corners({10, 0}, {20, 20}));
  EXPECT_EQ(bounds(tall, 2 | kSwap), Corners({10, 10}, {30, 20}));
  EXPECT_EQ(bounds(tall, 1, "<tileoffset x='-3' y='5'/>"), Corners({7, 5}, {11, 7}));
  EXPECT_EQ(bounds(tall + " tilerendersize='grid'", 1), Corners({10, 10}, {14, 11}));
  EXPECT_EQ(bounds(tall + " tilerendersize='grid' fillmode='preserve-aspect-fit'", 1),
            Corners({12.5, 10}, {14.5, 11}));
  EXPECT_EQ(bounds("tilewidth='5' tileheight='5'", 2), Corners({10, 10}, {20, 20}));
  EXPECT_EQ(bounds(tall, 91, "<tile id='90'><image width='30' height='15'/></tile>"),
            Corners({10, 5}, {40, 20}));
}

TEST(Tiled, ScalesAlignsFlipsAndTurnsTileObjects) {
  const auto bounds = [](std::string_view alignment, std::string_view attributes) {
    return WallBounds(FromTmx(
        Tileset(fmt::format("tilewidth='10' tileheight='10' objectalignment='{}'", alignment)) +
        Objects("Walls", fmt::format("<object x='10' y='30' {}/>", attributes))));
  };
  EXPECT_EQ(bounds("unspecified", "gid='2'"), Corners({10, 20}, {20, 30}));
  EXPECT_EQ(bounds("", "gid='1' width='20' height='30'"), Corners({10, 0}, {18, 6}));
  EXPECT_EQ(bounds("", "gid='2147483649' width='20' height='30'"), Corners({22, 0}, {30, 6}));
  EXPECT_EQ(bounds("", "gid='1' rotation='90'"), Corners({18, 30}, {20, 34}));
  EXPECT_EQ(bounds("center", "gid='2'"), Corners({5, 25}, {15, 35}));
  EXPECT_EQ(bounds("topright", "gid='2'"), Corners({0, 30}, {10, 40}));
}

TEST(Tiled, ReadsEachShapeOfObject) {
  const auto covered = [](std::string_view object) {
    ImportOptions options;
    options.curve_tolerance = 0.001;
    return kMapArea - WalkableAreaOf(FromTmx(Objects("Walls", object), options));
  };
  const auto boxed = [&](std::string_view child) {
    return covered(fmt::format("<object x='5' y='5' width='30' height='10'>{}</object>", child));
  };
  EXPECT_EQ(boxed(""), 300);
  EXPECT_NEAR(boxed("<ellipse/>"), std::numbers::pi * 75, 0.1);
  EXPECT_NEAR(boxed("<capsule/>"), 200 + std::numbers::pi * 25, 0.1);
  EXPECT_EQ(boxed("<polygon points='0,0 10,0 0,10'/>"), 50);
  EXPECT_EQ(covered("<object width='9' height='9'><text>Hall</text></object>"
                    "<object x='5' y='5'><polyline points='0,0 10,0 0,10 0,0'/></object>"),
            0);
  EXPECT_EQ(WallBounds(FromTmx(
                Objects("Walls", "<object x='20' y='10' width='10' height='4' rotation='90'/>"))),
            Corners({16, 10}, {20, 20}));
}

TEST(Tiled, AddsOffsetsOfGroupsAndUsesHiddenLayers) {
  const Import import =
      FromTmx("<group name='a' offsetx='1' visible='0'><group name='b' offsetx='2' offsety='-4'>" +
              TileLayer("Collision' offsety='0.5", {1}) + "</group></group>");
  EXPECT_EQ(WallBounds(import), Corners({13, 6.5}, {23, 16.5}));
  EXPECT_TRUE(import.parts[2].is_hidden);
}

TEST(Tiled, TakesTheFloorOfAnInfiniteMapFromItsTiles) {
  const Import xml = Imported({{"map.tmx", Tmx(R"(
      <layer name="Walls" width="4" height="4"><data encoding="csv">
        <chunk x="-3" y="-2" width="3" height="2">0,1,0,0,0,0</chunk>
        <chunk x="3" y="0" width="3" height="2">1,0,0,0,0,0</chunk></data></layer>
      <layer name="Empty" width="4" height="4"><data encoding="csv"/></layer>)",
                                               "infinite='1'")}});
  const Import json = Imported({{"map.tmj", R"({"infinite":true,"tilewidth":10,"tileheight":10,
      "layers":[{"type":"tilelayer","name":"Walls","chunks":[
        {"x":-3,"y":-2,"width":3,"height":2,"data":[0,1,0,0,0,0]},
        {"x":3,"y":0,"width":3,"height":2,"data":[1,0,0,0,0,0]}]}]})"}});
  for (const Import* import : {&xml, &json}) {
    EXPECT_EQ(WallBounds(*import), Corners({-20, -20}, {40, 10}));
    EXPECT_EQ(WalkableAreaOf(*import), 60 * 30 - 200);
  }
}

TEST(Tiled, FollowsTemplatesAndTilesetsFromTheFilesThatNameThem) {
  const Import import = Imported(
      {{"map.tmj", Tmj(R"({"type":"objectgroup","name":"Things","objects":[
           {"template":"kit/crate.TX","x":0,"y":20},
           {"template":"kit/crate.TX","x":20,"y":20,"width":20,"height":20}]})",
                       R"({"firstgid":1,"tilewidth":10,"tileheight":10})")},
       {"kit/crate.TX",
        "\xEF\xBB\xBF<template><tileset firstgid='5' source='../art/set.json'/>\r\n"
        "<object gid='6' width='10' height='10'/></template>"},
       {"art/set.json", R"({"tilewidth":10,"tileheight":10,"tiles":[{"id":1,"objectgroup":
           {"objects":[{"template":"edge.tj","x":0,"y":10,"rotation":270}]}}]})"},
       {"art/edge.tj", R"({"type":"template","object":{"width":3,"height":10,"type":"wall"}})"}});
  EXPECT_EQ(WalkableAreaOf(import), kMapArea - 30 - 120);
  EXPECT_EQ(WallBounds(import), Corners({0, 14}, {40, 20}));
}

TEST(Tiled, MissesAFileOnlyIfItIsNeeded) {
  const Files files = {
      {"map.tmx", Tmx("<tileset firstgid='1' source='gone.tsx'/>" + TileLayer("Art", {1}) +
                      Objects("Loot", "<object template='coin.tx'/>") +
                      Objects("Walls", "<object width='5' height='5'/>"))}};
  const Import import = Imported(files);
  EXPECT_EQ(WalkableAreaOf(import), kMapArea - 25);
  EXPECT_THAT(import.remarks, ElementsAre(HasSubstr("gone.tsx"), HasSubstr("coin.tx")));
  const auto is_missing = [](const char* path) {
    return FailsWith(absl::StatusCode::kNotFound, path);
  };
  EXPECT_THAT(Imported(files, Choosing(kWall, {"Art"})).definition, is_missing("gone.tsx"));
  EXPECT_THAT(Imported(files, Choosing(kWall, {"Loot"})).definition, is_missing("coin.tx"));
  EXPECT_EQ(WalkableAreaOf(Imported(
                files, {.selectors = {{kWall, {"Art"}}, {kIgnored, {"collision shapes"}}}})),
            kMapArea - 100);
}

TEST(Tiled, ChoosesByClassAndPropertyInEveryVersion) {
  const std::string tileset = R"(<tileset firstgid='1' name='art' tilewidth='10' tileheight='10'>
      <tile id='0' type='Rock'/><tile id='1' class='rock'/>
      <tile id='2'><properties><property name='collides' type='bool' value='true'/></properties></tile>
      </tileset>)";
  const std::string map = tileset + TileLayer("a", {1, 2, 0, 0, 3}) + Objects("b", R"(
      <object gid='1' y='10'/><object gid='1' x='10' y='10' type='moss'/>
      <object gid='3' x='20' y='10'><properties><property name='collides' value='false'/></properties></object>)");
  EXPECT_EQ(WalkableAreaOf(FromTmx(map)), kMapArea - 100);
  EXPECT_EQ(WalkableAreaOf(FromTmx(map, Choosing(kWall, {"collides"}))), kMapArea - 100);
  EXPECT_EQ(WalkableAreaOf(FromTmx(map, Choosing(kWall, {"rock"}))), kMapArea - 300);
  const std::string old = Tmj(R"({"type":"tilelayer","data":[1,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0]})",
                              R"({"firstgid":1,"tileproperties":{"0":{"solid":true}},
      "tiles":{"1":{"objectgroup":{"objects":[{"width":2,"height":2}]}}}})");
  EXPECT_EQ(WalkableAreaOf(Imported({{"old.json", old}})), kMapArea - 104);
}

TEST(Tiled, TakesAChosenLayerAndNothingElse) {
  const std::string map = "<tileset firstgid='1' name='walls'/>" + TileLayer("Ground", {1, 1}) +
                          TileLayer("Walls", {1}) + TileLayer("Collision", {0, 0, 1, 1, 1}) +
                          Objects("Doors", "<object width='5' height='5'/>");
  EXPECT_EQ(WalkableAreaOf(FromTmx(map, Choosing(kWall, {"walls"}))), kMapArea - 100);
  const Import guessed = FromTmx(map);
  EXPECT_EQ(WalkableAreaOf(guessed), kMapArea - 325);
  EXPECT_THAT(guessed.remarks, Contains(HasSubstr("only art")));
  EXPECT_THAT(FromTmx(TileLayer("Ground", {1})).definition, AsksFor("layer:Ground"));
}

TEST(Tiled, FindsRoutesPointsRegionsAndDoors) {
  const Import import = FromTmx(TileLayer("Walls", {1}) + Objects("Objects", R"(
      <object name='guard' x='2' y='3'><polyline points='0,0 30,0'/></object>
      <object name='guard' x='25' y='25'><polygon points='0,0 9,0 0,9'/></object>
      <object name='rope'><polyline points='0,0 1,1'/></object>
      <object name='spawn' x='4' y='35'><point/></object>
      <object name='vault' x='30' width='10' height='10'/>
      <object name='gate' type='door' y='20' width='10' height='2'>
        <properties><property name='open' type='bool' value='true'/></properties></object>)"));
  const LevelDefinition& level = import.definition.value();
  EXPECT_THAT(level.routes,
              ElementsAre(Pair("guard", Polyline{{2, 3}, {32, 3}}),
                          Pair("guard_2", Polyline{{25, 25}, {34, 25}, {25, 34}, {25, 25}})));
  EXPECT_THAT(level.points, ElementsAre(Pair("spawn", Point{4, 35})));
  EXPECT_THAT(level.regions, ElementsAre(Key("vault")));
  EXPECT_EQ(level.barriers[0].switch_key, "gate");
  EXPECT_TRUE(level.barriers[0].starts_off);
  EXPECT_THAT(import.remarks, IsEmpty());
}

TEST(Tiled, RefusesByName) {
  for (const std::string orientation : {"isometric", "staggered", "hexagonal", "oblique"}) {
    EXPECT_THAT(Imported({{"map.tmx", Tmx("", "orientation='" + orientation + "'")}}).definition,
                IsInvalid(orientation + " maps are not supported"));
  }
  EXPECT_THAT(FromTmx(Objects("Walls", "<object width='5' height='5'><star/></object>")).definition,
              IsInvalid("the shape \"star\""));
  EXPECT_THAT(Imported({{"map.tmj", Tmj(R"({"type":"objectgroup","name":"Walls",
                                            "objects":[{"star":true}]})")}})
                  .definition,
              IsInvalid("the shape \"star\""));
  EXPECT_THAT(Imported({{"a.tsx", Tileset()}}).definition, IsInvalid("a Tiled tileset, not a map"));
  EXPECT_THAT(Imported({{"a.tj", R"({"type":"template","object":{}})"}}).definition,
              IsInvalid("a Tiled template, not a map"));
}

TEST(Tiled, RefusesWhatIsDamagedOrTooLarge) {
  EXPECT_THAT(FromTmx(Objects("Walls", "<object x='nan'/>")).definition,
              IsInvalid("line 2: x must be a number"));
  EXPECT_THAT(FromTmx(Objects("Walls", "<object><polygon points='0,0 7'/></object>")).definition,
              IsInvalid("\"7\""));
  EXPECT_THAT(FromTmx("<layer><data encoding='csv'>1,2</data></layer>").definition,
              IsInvalid("has 2 tiles, but 4 by 4 needs 16"));
  EXPECT_THAT(FromTmx("<layer width='99999' height='99999'><data encoding='csv'>1</data></layer>")
                  .definition,
              IsTooLarge("cells"));
  EXPECT_THAT(Imported({{"map.tmx", Tmx(Objects("Walls", "<object template='a.tx'/>"))},
                        {"a.tx", "<template><object template='a.tx'/></template>"}})
                  .definition,
              IsInvalid("\"a.tx\": line 1: a template cannot"));
  EXPECT_THAT(FromTmx("<tileset firstgid='1' source='map.tmx'/>").definition,
              IsInvalid("not a tileset"));
}

}  // namespace
}  // namespace skulk
