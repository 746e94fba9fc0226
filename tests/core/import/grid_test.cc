#include <png.h>
#include <zlib.h>

#include <random>

#include "core/import/grids/mosaic.h"
#include "tests/core/import/importing.h"

namespace skulk {
namespace {

using namespace std::string_literals;
using enum Role;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;

TEST(Mosaic, CoversWhatItsBoxesCover) {
  std::mt19937 random(1);
  // The last are too many and too uneven to be outlined at once.
  for (const auto& [count, span] : {std::pair{5, 6}, {40, 20}, {300, 60}, {2500, 1 << 20}}) {
    Bundle bundle = Bundle::Of("a", "").value();
    const ImportOptions options;
    const Context context;
    ImportJob job(bundle, options, context);
    Mosaic mosaic(job);
    const auto draw = [&](int most) { return static_cast<double>(random() % most); };
    const Polygon floor = {CornersOf({{-1, -1}, {2.0 * span, 2.0 * span}})};
    LevelDefinition plain = {.floors = {floor}};
    for (int i = 0; i < count; ++i) {
      const Point corner = {draw(span), draw(span)};
      const Box box = {corner, corner + Point{1 + draw(3 + span / 100), 1 + draw(3 + span / 100)}};
      plain.barriers.push_back({Polygon{CornersOf(box)}});
      ASSERT_TRUE(mosaic.Add(mosaic.GroupFor(kWall), box).ok());
    }
    ASSERT_TRUE(mosaic.Finish().ok());
    job.AddUsualFloor(floor);
    const double expected = WalkableAreaOf({.definition = plain});
    EXPECT_NEAR(WalkableAreaOf({.definition = job.Finish()}), expected, expected * 1e-12);
  }
}

struct PngForm {
  int colour_type = PNG_COLOR_TYPE_RGB;
  int depth = 8;
  bool is_interlaced = false;
};

// Each row has a byte for each sample, or two at a depth of 16. A palette is black, white, and a
// black that is transparent.
std::string Png(int width, std::vector<std::string> rows, PngForm form = {}) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(
      png, &bytes,
      [](png_structp writer, png_bytep data, size_t count) {
        static_cast<std::string*>(png_get_io_ptr(writer))
            ->append(reinterpret_cast<char*>(data), count);
      },
      nullptr);
  png_set_IHDR(png, info, width, rows.size(), form.depth, form.colour_type,
               form.is_interlaced ? 1 : 0, 0, 0);
  if (form.colour_type == PNG_COLOR_TYPE_PALETTE) {
    const png_color palette[] = {{0, 0, 0}, {255, 255, 255}, {0, 0, 0}};
    const png_byte alphas[] = {255, 255, 0};
    png_set_PLTE(png, info, palette, form.depth == 1 ? 2 : 3);
    if (form.depth > 1) png_set_tRNS(png, info, alphas, 3, nullptr);
  }
  png_set_gAMA(png, info, 1);
  png_write_info(png, info);
  png_set_packing(png);
  std::vector<png_bytep> starts;
  starts.reserve(rows.size());
  for (std::string& row : rows) starts.push_back(reinterpret_cast<png_bytep>(row.data()));
  png_write_image(png, starts.data());
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

// Of # for black, . for white and ~ for as clear a black as the form allows.
std::string Drawn(std::vector<std::string> rows, PngForm form) {
  const int width = static_cast<int>(rows[0].size());
  const bool has_alpha = (form.colour_type & PNG_COLOR_MASK_ALPHA) != 0;
  const size_t sample = form.depth == 16 ? 2 : 1;
  const char white = static_cast<char>((1 << std::min(form.depth, 8)) - 1);
  for (std::string& row : rows) {
    for (const char pixel : std::exchange(row, "")) {
      if (form.colour_type == PNG_COLOR_TYPE_PALETTE) {
        row += static_cast<char>(std::min<size_t>(std::string_view("#.~").find(pixel), form.depth));
        continue;
      }
      const bool is_black = pixel == '#' || (pixel == '~' && has_alpha);
      row.append(sample * (form.colour_type & PNG_COLOR_MASK_COLOR ? 3 : 1),
                 is_black ? '\0' : white);
      if (has_alpha) row.append(sample, pixel == '~' ? '\0' : white);
    }
  }
  return Png(width, rows, form);
}

Import FromPng(const std::string& bytes, const ImportOptions& options = {}) {
  return Imported({{"plan.PNG", bytes}}, options);
}

TEST(Png, ReadsEveryColourTypeDepthAndInterlace) {
  const std::map<int, std::vector<int>> depths = {{PNG_COLOR_TYPE_GRAY, {1, 2, 4, 8, 16}},
                                                  {PNG_COLOR_TYPE_PALETTE, {1, 2, 4, 8}},
                                                  {PNG_COLOR_TYPE_RGB, {8, 16}},
                                                  {PNG_COLOR_TYPE_GRAY_ALPHA, {8, 16}},
                                                  {PNG_COLOR_TYPE_RGB_ALPHA, {8, 16}}};
  for (const auto& [type, of_type] : depths) {
    for (const int depth : of_type) {
      for (const bool is_interlaced : {false, true}) {
        const Import import =
            FromPng(Drawn({"###~~", "..#..", "~...."}, {type, depth, is_interlaced}));
        ASSERT_EQ(WalkableAreaOf(import), 11) << type << " " << depth;
        EXPECT_THAT(std::get<Polygon>(import.definition->barriers[0].shape).outline,
                    testing::UnorderedElementsAre(Point{0, 0}, Point{3, 0}, Point{3, 2},
                                                  Point{2, 2}, Point{2, 1}, Point{0, 1}));
        EXPECT_TRUE(import.definition->frame.y_down);
      }
    }
  }
}

TEST(Png, ComparesStoredBrightnessWithTheThreshold) {
  const std::string greys = Png(5, {"\x00\x50\x7F\x80\xFF"s}, {PNG_COLOR_TYPE_GRAY});
  EXPECT_EQ(WalkableAreaOf(FromPng(greys)), 2);
  EXPECT_EQ(WalkableAreaOf(FromPng(greys, {.threshold = 0.2})), 4);
  EXPECT_EQ(WalkableAreaOf(FromPng(greys, {.threshold = 1})), 1);
  EXPECT_EQ(WalkableAreaOf(FromPng(greys, Choosing(kWall, {"light"}))), 3);
  EXPECT_EQ(WalkableAreaOf(FromPng(greys, Choosing(kFloor, {"#ffffff"}))), 1);
}

TEST(Png, LeavesColoursToALegend) {
  const std::string colours = Png(5, {"\0\0\0\xFF\0\0\0\0\xFF\0\xFF\0\xFF\xFF\xFF"s});
  EXPECT_THAT(FromPng(colours).definition, AsksFor("colour:#ff0000"));
  const Import import =
      FromPng(colours, {.legend = {{"#FF0000", kWall}, {"0000ff", kDoor}, {"#00ff00", kPoint}}});
  EXPECT_EQ(WalkableAreaOf(import), 3);
  EXPECT_THAT(import.definition->points, ElementsAre(Pair("00ff00", Point{3.5, 0.5})));
  EXPECT_THAT(import.remarks, Contains(HasSubstr("open floor: #000000, #ffffff")));
  EXPECT_EQ(WalkableAreaOf(FromPng(colours, {.legend = {{"#ff0000", kFloor}}})), 3);
  EXPECT_THAT(FromPng(colours, {.legend = {{"red", kWall}}}).definition, IsInvalid("legend: "));
  EXPECT_EQ(WalkableAreaOf(FromPng(Drawn({"~~#"}, {PNG_COLOR_TYPE_RGB_ALPHA}),
                                   {.legend = {{"transparent", kWall}}})),
            1);
}

TEST(Png, RefusesWhatIsDamagedOrTooLargeBeforeDecoding) {
  const std::string whole = Drawn({"#..", "..."}, {});
  for (size_t size = 4; size < whole.size() - 16; ++size)
    EXPECT_THAT(FromPng(whole.substr(0, size)).definition, IsInvalid("cut short")) << size;
  const auto claiming = [&](uint32_t side) {
    std::string bytes = whole;
    auto* data = reinterpret_cast<png_bytep>(bytes.data());
    png_save_uint_32(data + 16, side);
    png_save_uint_32(data + 20, side);
    png_save_uint_32(data + 29, crc32(0, data + 12, 17));
    return FromPng(bytes).definition;
  };
  EXPECT_THAT(claiming(INT32_MAX), IsTooLarge("pixels"));
  EXPECT_THAT(claiming(8192), IsInvalid("too small to hold"));
}

TEST(Png, RefusesOtherPicturesByName) {
  const std::map<std::string, std::string> starts = {
      {"JPEG", "\xFF\xD8\xFF\xE0"}, {"GIF", "GIF89a"}, {"BMP", "BM"}, {"WebP", "RIFF1234WEBP"}};
  for (const auto& [name, start] : starts)
    EXPECT_THAT(FromPng(start + std::string(40, '\0')).definition, IsInvalid(name + " pictures"));
}

Import FromText(const std::string& text, std::map<std::string, Role> legend = {}) {
  return Imported({{"grid.txt", text}}, {.legend = std::move(legend)});
}

TEST(AsciiGrid, ReadsTheSameHoweverItIsWritten) {
  const Import plain = FromText("#####\n#..##\n#...#\n#####\n");
  ASSERT_EQ(WalkableAreaOf(plain), 5);
  EXPECT_TRUE(Scene(*Compiled(plain)).IsClear({3.5, 2.5}));
  for (const char* text : {
           "\xEF\xBB\xBF#####\r\n#..##\r\n#...#\r\n#####",
           "The guard room\n\n#####\n#..##\n\n#...#\n#####\n\n# is a wall\n",
           "Vault\n#####\n#..##\n#...#\n#####",
           "# Level 1\n#####\n#..##\n#...#\n#####",
           "5 4\n#####\n#..##\n#...#\n#####",
           "#####\n#  ##\n#   #\n#####",
           "#####  \n#..## \n#...#\n#####",
           "█████\n█··██\n█···█\n█████",
           "#####  \n#  ## \n#   #\n#####",
           "XXXXX\nX..XX\nX...X\nXXXXX",
           "+---+\n|  ++\n|   |\n+---+",
           "┌──┬┐\n│  └┤\n│   │\n└───┘",
           "11111\n10011\n10001\n11111",
           "# # # # #\n# . . # #\n# . . . #\n# # # # #",
           "1 1 1 1 1\n1 0 0 1 1\n1  0 0 0 1\n1 1 1 1 1",
           "1,1,1,1,1,\n1,0,0,1,1,\n1, 0, 0, 0, 1,\n1,1,1,1,1",
           "My level;;;;\n;;;;\n1;1;1;1;1\n1;0,0;0,0;1;1\n1;0;0;0;1,0\n1;1;1;1;1",
           "#\t#\t#\t#\t#\n#\t\t\t#\t#\n#\t\t\t\t#\n#\t#\t#\t#\t\"#\"",
       }) {
    const Import import = FromText(text);
    ASSERT_TRUE(import.definition.ok()) << text << "\n" << import.definition.status();
    EXPECT_EQ(WriteLevelJson({"", *import.definition}), WriteLevelJson({"", *plain.definition}))
        << text;
  }
}

TEST(AsciiGrid, HasNoFloorBeyondShortRows) {
  const Import ragged = FromText("  ####\n  #..\n###...#\n#####");
  EXPECT_EQ(WalkableAreaOf(ragged), 5);
  EXPECT_THAT(ragged.remarks, Contains(HasSubstr("short rows")));
  EXPECT_EQ(WalkableAreaOf(FromText("## ##\n     \n## ##")), 7);
}

TEST(AsciiGrid, AsksAboutAnUnknownSymbol) {
  const std::string text = "#######\n#é.D.~#\n#..D.E#\n#######";
  EXPECT_THAT(FromText(text).definition, AsksFor("\"D\" (line 2, column 4)"));
  EXPECT_EQ(FromText(text).parts.size(), 6);
  const Import import =
      FromText(text, {{"é", kPoint}, {"D", kDoor}, {"~", kMovementOnly}, {"E", kRegion}});
  EXPECT_EQ(WalkableAreaOf(import), 7);
  EXPECT_THAT(import.definition->points, ElementsAre(Pair("é", Point{1.5, 1.5})));
  EXPECT_THAT(import.definition->regions, ElementsAre(Key("E")));
  EXPECT_EQ(Compiled(import)->definition().barriers.size(), 3);
  EXPECT_THAT(FromText(text, {{"DE", kDoor}}).definition, IsInvalid("not one character"));
  EXPECT_THAT(FromText("WWWWW\nWggwW\nWgggW\nWWWWW").definition, AsksFor("legend: "));
}

TEST(AsciiGrid, DropsItsGuessesWhereTheLegendGoesAgainstThem) {
  const std::string text = "0000\n0110\n0000";
  EXPECT_THAT(FromText(text, {{"0", kWall}}).definition, AsksFor("\"1\""));
  EXPECT_EQ(WalkableAreaOf(FromText(text, {{"0", kWall}, {"1", kFloor}})), 2);
  EXPECT_EQ(WalkableAreaOf(FromText("aA\nAA", {{"a", kWall}, {"A", kFloor}})), 3);
  EXPECT_EQ(
      WalkableAreaOf(FromText("rock,grass\ngrass,grass", {{"rock", kWall}, {"grass", kFloor}})), 3);
  EXPECT_EQ(WalkableAreaOf(FromText("12,-1\n-1,-1", {{"12", kWall}})), 3);
}

TEST(AsciiGrid, LeavesOtherTextAlone) {
  for (const char* text : {
           "This is a note about a level.\nIt has three lines, or four.\n# Or a heading.\nNo more.",
           "x,y\n0,0\n1,0\n1,1\n0,1",
           "t,x,y\n0,0,0\n1,1,0\n1,1,1\n0,0,1",
           "time;east;north\n0;0;0\n1;1;0\n1;1;1",
           "0 0\n1 0\n1 1\n0 1",
           "0,0,0\n1,1,0\n2,1,1\n3,0,1",
           "0.5,1.0,1\n1.5,1.0,1\n1.0,0.0,1",
           "<a>\n###\n#.#\n###\n</a>",
           "hello",
       }) {
    EXPECT_THAT(FromText(text).definition, IsInvalid("not a level that Skulk reads")) << text;
  }
  EXPECT_NE(FromText("[[1,1,1],\n[1,0,1],\n[1,1,1]]").format, "ASCII grid");
}

TEST(AsciiGrid, LeavesOutTheIndentThatAllRowsShare) {
  const Files files = {{"a.txt", "    #####\n    #   #\n      # #\n    #####\n"}};
  EXPECT_EQ(WalkableAreaOf(Imported(files)), 6);
  EXPECT_EQ(WalkableAreaOf(Imported(files, {.legend = {{"space", kFloor}}})), 22);
}

}  // namespace
}  // namespace skulk
