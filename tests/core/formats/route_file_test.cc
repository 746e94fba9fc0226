#include "core/formats/route_file.h"

#include "tests/support.h"

namespace skulk {
namespace {

using testing::ElementsAre;

std::string Utf16(std::string_view ascii, bool is_big_endian) {
  std::string bytes;
  for (const char c : ascii) bytes += is_big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST(RouteFile, ReadsEveryWayOfSavingOneRoute) {
  const std::vector<std::string> files = {
      "x,y\n1.5,-2\n1234.25,4\n",
      "1.5,-2\n1234.25,4",
      "1.5  -2\n1234.25\t4\n",
      "\xEF\xBB\xBFX,Y\r\n1.5,-2\r\n\r\n,\r\n1234.25,4\r\n",
      "x,y\r1.5,-2\r1234.25,4\r",
      "\xFF\xFE" + Utf16("x\ty\r\n1.5\t-2\r\n1234.25\t4\r\n", false),
      Utf16("x,y\n1.5,-2\n1234.25,4\n", true),
      "sep=;\nx;y\n1,5;-2\n1.234,25;4\n",
      "1,5;\u22122\n1\u00A0234,25;4\n",
      "\"x\",\"y\"\n\"1,5\",\"-2\"\n\"1234,25\",\"4\"\n",
      "x,y\n1.5,-2\n\"1,234.25\",4\n",
      "No\xEBl, 2026\n\nPoint,Y (m),Position X (m),note\n1,-2,1.5,\"a,\nb\"\n2,4,1234.25\n",
      "# y x\n-2 1.5\n4 1234.25\n",
      "#,x,y\n1,1.5,-2\n2,1234.25,4\n",
      "# exported\n x , y ,\n +1.5 , -2e0 ,\n# halfway\nx,y\n1234.25,4,\n",
      "LINESTRING (1.5 -2, 1234.25 4)",
      "multilinestring z ((1.5 -2 9, 1234.25 4 9))",
      "MULTIPOINT ((1.5 -2), (1234.25 4))"};
  for (const std::string& file : files) {
    const absl::StatusOr<RouteFile> route = ReadRouteFile(file);
    ASSERT_TRUE(route.ok()) << file << route.status();
    EXPECT_THAT(route->points, ElementsAre(Point{1.5, -2}, Point{1234.25, 4})) << file;
  }
}

TEST(RouteFile, TakesHeadingsAndSaysWhatItLeftOut) {
  const RouteFile route = ReadRouteFile("x,y,z,Heading\n1,2,3,90\n").value();
  EXPECT_THAT(route.headings, ElementsAre(90));
  EXPECT_THAT(route.unused_columns, ElementsAre("z"));
}

TEST(RouteFile, OtherNumbersSettleWhatAMarkMeans) {
  EXPECT_EQ(ReadRouteFile("x;y\n1.234;0,5\n")->points[0].x, 1234);
  EXPECT_EQ(ReadRouteFile("x;y\n1,234;0.5\n")->points[0].x, 1234);
  EXPECT_EQ(ReadRouteFile("x;y\n1,234;5\n")->points[0].x, 1.234);
  EXPECT_EQ(ReadRouteFile("x,y\n1.234,5\n")->points[0].x, 1.234);
  EXPECT_THAT(ReadRouteFile("x\ty\n1,234\t5\n"),
              IsInvalid("line 2: x: \"1,234\" could be 1234 or 1.234"));
}

TEST(RouteFile, NamesTheLineAtFault) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "empty"},
      {"x,y\n", "no point below the header"},
      {"x,y\n1,2\n3", "line 3: y: expected a finite number, but found nothing"},
      {"x,y\n#DIV/0!,1\n", "line 2: x: expected a finite number"},
      {"x,y\n1,inf\n", "line 2: y: expected a finite number"},
      {"x,y\n1,5,2,5\n", "line 2: the row has 4 values for 2 columns"},
      {"x,y\n1,2\n\"3,4\n", "line 3: a quote is never closed"},
      {"x,y,X\n1,2,3\n", "two columns are named x"},
      {"row,col\n1,2\n", "no header that names the columns x and y"},
      {"0,1,2\n1,1,3\n", "no header"},
      {"MULTILINESTRING ((0 0, 1 1), (2 2, 3 3))", "2 lines"},
      {"LINESTRING (0 0, 1", "cut short"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(ReadRouteFile(text), IsInvalid(message));
}

}  // namespace
}  // namespace skulk
