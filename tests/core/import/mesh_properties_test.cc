// What holds of any scene, the slow twins, and the limits.
#include <random>

#include "core/import/mesh/areas.h"
#include "tests/core/import/mesh_building.h"

namespace skulk::meshes {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(MeshProperties, RoundingOpensNoGapAtAnyAngle) {
  for (int degrees = 0; degrees < 360; degrees += 23) {
    Builder scene;
    scene.Turn(degrees).Ramp({0, 0}, {20, 10}, 0, degrees % 2);
    scene.Object("a").Block({4, 0}, {4.2, 5}, 0, 4).Object("b").Block({4, 5}, {4.3, 7}, 0, 1.3);
    scene.Object("c").Block({3.9, 7}, {4.2, 10}, 0, 4);
    scene.Object("d").Sheet({10, 0}, {10, 6}, 0, 4).Sheet({10, 6}, {10, 10}, 0, 1.2);
    scene.Sheet({10, 3}, {20, 3}, 0, 4).Sheet({4.2, 2}, {10, 2}, 0, 4);
    const Result result(scene.Read());
    EXPECT_EQ(result.Parts(), 5) << degrees;
    EXPECT_THAT(result.Area(), IsAbout(200 - 1 - 0.6 - 0.9)) << degrees;
    EXPECT_LE(VertexCount(result.level()), 60) << degrees;
  }
}

TEST(MeshProperties, SheetsThatNearlyMeetInAPointShutInNoSliver) {
  for (int degrees = 0; degrees < 90; degrees += 13) {
    Builder scene;
    scene.Turn(degrees).Floor({0, 0}, {20, 10});
    scene.Sheet({2, 5}, {8, 5}, 0, 3).Sheet({5, 2}, {5, 8}, 0, 3);
    scene.Sheet({3, 7.001}, {7, 3.001}, 0, 3);
    const Result result(scene.Read());
    EXPECT_EQ(result.Parts(), 1) << degrees;
    EXPECT_NEAR(result.Area(), 200, 1e-2) << degrees;
  }
}

// The slow twin asks each block about each point.
TEST(MeshProperties, AgreesWithAScanOfTheBlocksOnASlope) {
  std::mt19937 random(6);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() % 1000) / 1000;
  };
  for (int round = 0; round < 8; ++round) {
    const Point turn = DirectionOf(round * 17);
    Builder scene;
    scene.Turn(round * 17).Ramp({0, 0}, {20, 10}, 0, 3);
    std::vector<Box> blocks(12);
    for (Box& block : blocks) {
      block.min = {between(0, 17), between(0, 7)};
      block.max = block.min + Point{between(0.2, 3), between(0.2, 3)};
      scene.Block(block.min, block.max, -1, between(6, 9));
    }
    const Result result(scene.Read({.up = ImportOptions::Up::kY}));
    for (int i = 0; i < 300; ++i) {
      const Point point = {between(0.1, 19.9), between(0.1, 9.9)};
      const auto is_within = [&](double margin) {
        return std::ranges::any_of(blocks,
                                   [&](Box each) { return Widened(each, margin).Contains(point); });
      };
      if (is_within(-0.01) || !is_within(0.2)) {
        EXPECT_EQ(result.IsClear(Rotated(point, turn)), !is_within(0)) << round << ToString(point);
      }
    }
  }
}

TEST(MeshProperties, TheTreeFindsWhatAScanDoes) {
  std::mt19937 random(1);
  const auto any_box = [&] {
    const Point corner = {static_cast<double>(random() % 100), static_cast<double>(random() % 100)};
    return Widened({corner, corner}, static_cast<double>(random() % 8));
  };
  std::vector<Box> boxes(500);
  std::ranges::generate(boxes, any_box);
  const Context context;
  Work work(1'000'000, context);
  const BoxTree tree(boxes.size(), [&](uint32_t i) { return boxes[i]; }, work);
  for (int round = 0; round < 100; ++round) {
    const Box box = any_box();
    std::vector<int> found(boxes.size());
    tree.ForEachMeeting(box, [&](uint32_t i) { ++found[i]; });
    for (size_t i = 0; i < boxes.size(); ++i) ASSERT_EQ(found[i], Meet(boxes[i], box) ? 1 : 0);
  }
  std::vector<int64_t> others(boxes.size());
  tree.ForEachPair([&](uint32_t i, uint32_t k) {
    ++others[i];
    ++others[k];
  });
  for (size_t i = 0; i < boxes.size(); ++i) {
    ASSERT_EQ(others[i] + 1,
              std::ranges::count_if(boxes, [&](Box each) { return Meet(each, boxes[i]); }));
  }
}

TEST(MeshProperties, KnotsGiveWhatOneSweepDoes) {
  std::mt19937 random(2);
  const auto any_rings = [&] {
    std::vector<Ring> rings(200);
    for (Ring& ring : rings) {
      const Point centre = {static_cast<double>(random() % 9000),
                            static_cast<double>(random() % 9000)};
      ring = CornersOf(Widened({centre, centre}, random() % 30 == 0 ? 2000 : 90));
      if (random() % 4 == 0) std::ranges::reverse(ring);
    }
    return rings;
  };
  const auto area_of = [](const Region& region) {
    double area = 0;
    for (const Ring& ring : region) area += SignedArea(ring);
    return area;
  };
  const Context context;
  Work work(INT64_MAX, context);
  for (int round = 0; round < 30; ++round) {
    const auto operation = static_cast<Operation>(round % 3);
    const std::vector<Ring> a = any_rings();
    const std::vector<Ring> b = any_rings();
    EXPECT_EQ(area_of(Combine(operation, a, b, work)),
              area_of(CombineAtOnce(operation, a, b, work)));
  }
}

TEST(MeshProperties, RollingGroundIsOneCleanFloor) {
  Builder scene;
  const auto at = [](int i, int j) {
    return Xyz{i * 0.5, 2 * std::sin(i * 0.1) * std::cos(j * 0.13), j * 0.5};
  };
  for (int i = 0; i < 60; ++i) {
    for (int j = 0; j < 60; ++j)
      scene.Face({at(i, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j)});
  }
  const Result result(scene.Block({10, 10}, {20, 11}, -5, 9).Read());
  EXPECT_THAT(result.Area(), IsAbout(890));
  EXPECT_EQ(VertexCount(result.level()), 8);
  EXPECT_THAT(result.Remarks(), Not(HasSubstr("only floor")));
}

TEST(MeshLimits, RefusesAThicketAndFarPoints) {
  Builder scene = Yard();
  for (int i = 0; i < 1000; ++i) {
    scene.Block({i * 0.02, 0}, {i * 0.02 + 0.01, 10}, 0, 3)
        .Block({0, i * 0.01}, {20, i * 0.01 + 0.005}, 0, 2);
  }
  EXPECT_THAT(scene.Read().definition, IsTooLarge("overlap in plan"));
  EXPECT_THAT(Yard().Floor({0, 0}, {1e300, 1}).Read({.up = ImportOptions::Up::kY}).definition,
              IsInvalid("farther than"));
}

TEST(MeshLimits, StopsWhenCancelled) {
  Bundle bundle = Bundle::Of("a.obj", Yard().text()).value();
  const Import import = ImportLevel(bundle, {}, {.is_cancelled = [] { return true; }});
  EXPECT_TRUE(absl::IsCancelled(import.definition.status()));
}

}  // namespace
}  // namespace skulk::meshes
