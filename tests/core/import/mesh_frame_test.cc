// Which axis is up, and the scale.
#include <sstream>

#include "tests/core/import/mesh_building.h"

namespace skulk::meshes {
namespace {

using testing::HasSubstr;

TEST(MeshFrame, KeepsTheOtherTwoAxes) {
  using Up = ImportOptions::Up;
  const auto read = [](const std::string& vertices, const ImportOptions& options) {
    return Result(Imported({{"a.obj", vertices + "f 1 2 3\n"}}, options)).level();
  };
  const auto corners = testing::UnorderedElementsAre(Point{1, 2}, Point{11, 2}, Point{1, 22});
  const LevelDefinition y = read("v 1 7 2\nv 1 7 22\nv 11 7 2\n", {});
  EXPECT_EQ(y.frame, (Frame{.y_down = true, .axes = "xz", .height = 7}));
  EXPECT_THAT(y.floors[0].outline, corners);
  for (const Up up : {Up::kZ, Up::kUnknown}) {
    const LevelDefinition z = read("v 1 2 7\nv 11 2 7\nv 1 22 7\n", {.up = up});
    EXPECT_EQ(z.frame, (Frame{.axes = "xy", .height = 7}));
    EXPECT_THAT(z.floors[0].outline, corners);
  }
  const LevelDefinition x = read("v 7 1 2\nv 7 11 2\nv 7 1 22\n", {.up = Up::kX});
  EXPECT_EQ(x.frame, (Frame{.axes = "yz", .height = 7}));
  EXPECT_THAT(x.floors[0].outline, corners);
}

TEST(MeshFrame, DoesNotLayATowerOnItsSide) {
  EXPECT_EQ(Result(Yard().Block({1, 1}, {9, 9}, 0, 60).Read()).level().frame.axes, "xz");
}

// With walls 0.2 thick, and no roof.
Builder House(double width, double depth, int storeys) {
  Builder scene;
  for (int i = 0; i < storeys; ++i) {
    const double floor = 3.0 * i;
    scene.Object(fmt::format("Slab{}", i)).Block({0, 0}, {width, depth}, floor - 0.2, floor);
    for (const Box& wall : {Box{{0, 0}, {width, 0.2}}, Box{{0, depth - 0.2}, {width, depth}},
                            Box{{0, 0}, {0.2, depth}}, Box{{width - 0.2, 0}, {width, depth}}}) {
      scene.Object(fmt::format("Side{}", scene.text().size()))
          .Block(wall.min, wall.max, floor, floor + 2.8);
    }
  }
  return scene;
}

TEST(MeshFrame, DoesNotLayATallOrNarrowHouseOnItsSide) {
  EXPECT_THAT(Result(House(20, 8, 6).Read()).Area(), IsAbout(19.6 * 7.6));
  const Result narrow(House(8, 3, 2).Read());
  EXPECT_THAT(narrow.Area(), IsAbout(7.6 * 2.6));
  EXPECT_THAT(narrow.Remarks(), HasSubstr("--up z"));
}

Result WithZUp(const Builder& scene) {
  std::istringstream lines(scene.text());
  Builder turned;
  for (std::string line; std::getline(lines, line);) {
    Xyz at{};
    if (line[0] == 'v' && std::istringstream(line.substr(1)) >> at[0] >> at[1] >> at[2])
      line = fmt::format("v {} {} {}", at[0], -at[2], at[1]);
    turned.Line(line);
  }
  return Result(turned.Read());
}

TEST(MeshFrame, TakesZAsUpWhereYPlainlyIsNot) {
  EXPECT_EQ(WithZUp(Yard().Block({4, 4}, {6, 6}, 0, 3)).level().frame.axes, "xy");
  EXPECT_EQ(WithZUp(House(20, 10, 1)).level().frame.axes, "xy");
  EXPECT_EQ(WithZUp(House(40, 30, 1).Block({0, 0}, {40, 30}, 2.8, 3)).level().frame.axes, "xy");
}

// It is 20 long, 2 wide and 3 high, with open ends and no roof.
Builder Corridor(double degrees) {
  return Builder()
      .Turn(degrees)
      .Floor({0, 0}, {20, 2})
      .Sheet({0, 0}, {20, 0}, 0, 3)
      .Sheet({20, 2}, {0, 2}, 0, 3);
}

TEST(MeshFrame, StandsACorridorOnItsFloorWhicheverAxisIsUp) {
  for (const double degrees : {0, 90}) {
    for (const Builder& scene :
         {Corridor(degrees), House(degrees == 0 ? 20.4 : 2.4, degrees == 0 ? 2.4 : 20.4, 1)}) {
      EXPECT_THAT(Result(scene.Read()).Area(), IsAbout(40)) << degrees;
      EXPECT_THAT(WithZUp(scene).Area(), IsAbout(40)) << degrees;
    }
  }
  EXPECT_THAT(WithZUp(Corridor(90).Ceiling({0, 0}, {20, 2}, 3)).Area(), IsAbout(40));
  const Builder only_walls = Builder().Sheet({0, 0}, {20, 0}, 0, 3).Sheet({20, 2}, {0, 2}, 0, 3);
  EXPECT_EQ(Result(only_walls.Read()).level().frame.axes, "xz");
}

TEST(MeshFrame, GivesTheSizeOfACorridorThatCouldStandEitherWay) {
  EXPECT_THAT(WithZUp(Corridor(0).Ceiling({0, 0}, {20, 2}, 3)).Remarks(),
              HasSubstr("20 by 3 and 2 high; if z is up, give --up z"));
}

TEST(MeshFrame, MeasuresHeightsAfterTheScale) {
  const Builder scene = Builder()
                            .Floor({0, 0}, {2000, 1000}, 50)
                            .Block({300, 400}, {400, 600}, 50, 150)
                            .Block({0, 0}, {100, 100}, 50, 350);
  const Result metres(scene.Read({.scale = 0.01, .floor_height = 0.5}));
  EXPECT_THAT(metres.Area(), IsAbout(197));
  EXPECT_EQ(metres.Between({3.5, 1}, {3.5, 9}), "low_cover");
  EXPECT_EQ(metres.level().frame.height, 0.5);
  EXPECT_EQ(Result(scene.Read({.eye_height = 160})).Between({350, 100}, {350, 900}), "low_cover");
  EXPECT_THAT(Result(scene.Read()).Remarks(), HasSubstr("give scale or eye_height"));
}

}  // namespace
}  // namespace skulk::meshes
