#include "core/geometry/predicates.h"

#include <gmpxx.h>

#include <numbers>

#include "core/geometry/discs.h"
#include "tests/reference/random_levels.h"
#include "tests/support.h"

namespace skulk {
namespace {

TEST(Predicates, SideAgreesWithRationalsOnNearlyCollinearPoints) {
  int ties = 0;
  for (uint32_t seed = 0; seed < 20000; ++seed) {
    reference::LevelMaker maker(seed);
    const Point a = maker.LatticePoint();
    const Point b = maker.LatticePoint(3);
    Point c = a + (b - a) * maker.Pick(-3, 3);
    if (maker.Pick(0, 2) == 0) c.x = std::nextafter(c.x, kInfinity);
    const int exact = sgn((mpq_class(b.x) - a.x) * (mpq_class(c.y) - a.y) -
                          (mpq_class(b.y) - a.y) * (mpq_class(c.x) - a.x));
    ASSERT_EQ(Side({a, b}, c), exact) << seed;
    ties += exact == 0 ? 1 : 0;
  }
  EXPECT_GT(ties, 2000);
}

TEST(Predicates, SideSurvivesUnderflow) {
  EXPECT_EQ(Side({{0, 0}, {1e-200, 0}}, {0, 1e-200}), 1);
  EXPECT_EQ(Side({{0, 0}, {1e-200, 1e-200}}, {2e-200, 1e-200}), -1);
}

TEST(Predicates, TouchCountsEndsOverlapsAndPoints) {
  const Segment base = {{0, 0}, {4, 2}};
  EXPECT_TRUE(Touch(base, {{2, 1}, {2, 5}}));
  EXPECT_TRUE(Touch(base, {{4, 2}, {6, 3}}));
  EXPECT_TRUE(Touch(base, {{2, 1}, {2, 1}}));
  EXPECT_TRUE(Touch({{2, 1}, {2, 1}}, base));
  EXPECT_FALSE(Touch(base, {{6, 3}, {8, 4}}));
  EXPECT_FALSE(Touch({{6, 3}, {6, 3}}, base));
  EXPECT_FALSE(Touch(base, {{2, std::nextafter(1.0, 2.0)}, {2, 5}}));
}

TEST(Predicates, RangeIsExactOnTheCircle) {
  EXPECT_TRUE(IsWithinRange({1, 1}, {4, 5}, 5));
  EXPECT_FALSE(IsWithinRange({0, 0}, {5, 1e-12}, 5));
}

TEST(Predicates, IntersectionIsTheNearestDouble) {
  EXPECT_EQ(RoundedIntersection({{0, 0}, {3, 1}}, {1, 7}, {{0, 0}, {0, 1}}), (Point{1, 1.0 / 3}));
}

TEST(Shapes, DirectionsAreExactAtMultiplesOf45) {
  EXPECT_EQ(DirectionOf(90), (Point{0, 1}));
  EXPECT_EQ(DirectionOf(-540), (Point{-1, 0}));
  EXPECT_EQ(DirectionOf(135).x, -DirectionOf(135).y);
  EXPECT_GT(DirectionOf(135).y, 0);
  EXPECT_EQ(DegreesOf({-2, -2}), -135);
}

TEST(Discs, OverlappingDiscsCoverTheirUnion) {
  const Ring square = CornersOf({{-9, -9}, {9, 9}});
  const double lens = 2 * std::numbers::pi / 3 - std::numbers::sqrt3 / 2;
  const std::vector<Disc> discs = {{{0, 0}, 1}, {{1, 0}, 1}, {{0, 0}, 1}, {{0, 0}, 0.5}};
  EXPECT_NEAR(AreaCovered(square, discs), 2 * std::numbers::pi - lens, 1e-12);
}

}  // namespace
}  // namespace skulk
