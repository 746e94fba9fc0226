#include "core/formats/level_file.h"

#include "core/level/level_id.h"
#include "core/level/scene.h"
#include "tests/reference/random_levels.h"
#include "tests/support.h"

namespace skulk {
namespace {

using reference::LevelMaker;
using namespace std::string_literals;

TEST(Wkt, ReadsEverySpellingAlike) {
  const std::string id = LevelId(Defined("POLYGON ((0 0, 9 0, 9 9), (5 1, 6 1, 6 2))"));
  for (const char* text :
       {"polygon((0 0,9 0,9 9),(5 1,6 1,6 2));",
        "\xEF\xBB\xBF# A room\r\nSRID=0;MULTIPOLYGON(((0 0,9 0,9 9),\r\n(5 1,6 1,6 2)))",
        "\"POLYGON Z ((0 0 1, 9. 0 1, +9 0.9e1 1), (5 1 1, 6 1 1, 6 2 1))\"",
        "GEOMETRYCOLLECTION (POLYGON ((0 0, 9 0, 9 9), (5 1, 6 1, 6 2)), POINT EMPTY)"}) {
    EXPECT_EQ(LevelId(Defined(text)), id) << text;
  }
}

TEST(Wkt, AnIslandInAHoleIsFloor) {
  const auto level = Compiled(
      "MULTIPOLYGON (((0 0, 9 0, 9 9, 0 9), (2 2, 7 2, 7 7, 2 7)), ((4 4, 5 4, 5 5, 4 5)))");
  EXPECT_EQ(Scene(*level).OpenArea(), 57);
}

TEST(Wkt, NamesTheLineAtFault) {
  EXPECT_THAT(ReadLevelFile("POLYGON ((0 0,\n9 nan, 9 9))"),
              IsInvalid("line 2: expected a finite"));
  EXPECT_THAT(ReadLevelFile("POLYGON ((0 0,\n9 0,\n9 9\n"), IsInvalid("line 3: expected"));
  EXPECT_THAT(ReadLevelFile("POLYGON ((0 0 9 0, 9 9))"), IsInvalid("line 1"));
  EXPECT_THAT(ReadLevelFile("POLYGON ((0,5 0, 9 0, 9 9))"), IsInvalid("decimals take a point"));
  EXPECT_THAT(ReadLevelFile("LINESTRING (0 0, 1 1)"), IsInvalid("is this a route"));
}

TEST(LevelFile, RefusesWhatIsNoLevel) {
  EXPECT_THAT(ReadLevelFile(" \r\n"), IsInvalid("empty"));
  EXPECT_THAT(ReadLevelFile("\x89PNG\r\n\x1A\n\0\0\0"s), IsInvalid("not text"));
  EXPECT_THAT(ReadLevelFile("x,y\n1,2"), IsInvalid("not a level"));
}

TEST(MovingAi, EachTileIsWhatItsLetterSays) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    LevelMaker maker(seed);
    const int width = maker.Pick(1, 12);
    std::vector<std::string> rows(maker.Pick(1, 12));
    std::string text = fmt::format("type octile\nheight {}\nwidth {}\nmap\n", rows.size(), width);
    for (std::string& row : rows) {
      while (std::ssize(row) < width) row += "..GS@OTW"[maker.Pick(0, 7)];
      if (&row == rows.data()) row[0] = '.';
      text += row + "\n";
    }
    const auto level = Compiled(text);
    for (int y = 0; y < std::ssize(rows); ++y) {
      for (int x = 0; x < width; ++x) {
        const Point centre = {x + 0.5, y + 0.5};
        const size_t letter = std::string_view(".GSW").find(rows[y][x]);
        ASSERT_EQ(Scene(*level).IsOpen(centre), letter < 4) << text;
        ASSERT_EQ(Scene(*level).IsClear(centre), letter < 3) << text;
      }
    }
    ASSERT_EQ(std::ranges::count(level->notes().warnings, NoteCode::kSelfCrossing, &Note::code), 0);
  }
}

TEST(MovingAi, NamesTheLineAtFault) {
  const std::string header = "type octile\nheight 2\nwidth 3\nmap\n";
  EXPECT_THAT(ReadLevelFile(header + "...\n"), IsInvalid("after 1 of 2 rows"));
  EXPECT_THAT(ReadLevelFile(header + "...\n.."), IsInvalid("line 6: the row has 2 tiles"));
  EXPECT_THAT(ReadLevelFile(header + "...\n.x."), IsInvalid("line 6: the tile in column 2"));
  EXPECT_THAT(ReadLevelFile(header + "...\n...\n..."), IsInvalid("line 7"));
  EXPECT_THAT(ReadLevelFile("height 99999\nwidth 99999\nmap\n"), IsTooLarge("line 2"));
}

TEST(LevelJson, ReadsBackWhatItWrote) {
  for (uint32_t seed = 0; seed < 50; ++seed) {
    LevelMaker maker(seed);
    LevelFile file = {"a \"name\"\n", maker.Definition(LevelMaker::Contents::kEveryKind)};
    file.definition.frame = {seed % 2 == 0, "µm"};
    file.definition.routes["r"] = {maker.AnyPoint(), maker.AnyPoint()};
    file.definition.points["p"] = maker.AnyPoint();
    file.definition.regions["g"] = file.definition.floors;
    const LevelFile read = ReadLevelFile(WriteLevelJson(file)).value();
    ASSERT_EQ(read.name, file.name);
    ASSERT_EQ(LevelId(read.definition), LevelId(file.definition));
  }
}

TEST(LevelJson, NamesTheLineOrKeyAtFault) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{\n\"floors\": [\n", "line 2: the JSON ends early"},
      {"{\"floors\": [],\n}", "line 2: remove the comma"},
      {"{\n\"points\": {\"p\": [NaN, 1]}}", "line 2: not valid JSON"},
      {R"({"points": {"p": [1e999, 1]}})", "too large"},
      {"{\"name\": \"a\",\n\"name\": \"b\"}", R"(line 2: the key "name" is given twice)"},
      {R"({"walls": []})", R"(unknown key "walls")"},
      {R"({"version": 2, "storeys": []})", "version: expected 1"},
      {R"({"barriers": [{"line": [[0, 0], [1, "2"]]}]})", "barriers[0].line[1]: expected a number"},
      {R"({"barriers": [{"line": [], "kind": "glass"}]})",
       "barriers[0].kind: expected one of wall"},
      {R"({"barriers": [{"kind": "wall"}]})", "barriers[0]: give one of"},
      {R"({"floors": [{"rect": [0, 0, 1, 1]}]})", "floors[0].rect: expected two opposite corners"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(ReadLevelFile(text), IsInvalid(message));
  EXPECT_THAT(ReadLevelFile(std::string(100'000, '[')), IsTooLarge("nest"));
}

TEST(LevelFile, NoTruncationIsReadAsALevel) {
  for (const std::string text :
       {"POLYGON ((0 0, 9 0, 9 9), (5 1, 6 1, 6 2))", "type octile\nheight 2\nwidth 2\nmap\n.@\n..",
        R"({"floors": [{"rect": [[0, 0], [10, 10]]}]})"}) {
    ASSERT_TRUE(ReadLevelFile(text).ok());
    for (size_t size = 0; size < text.size(); ++size) {
      EXPECT_THAT(ReadLevelFile(text.substr(0, size)), IsInvalid("")) << text.substr(0, size);
    }
  }
}

}  // namespace
}  // namespace skulk
