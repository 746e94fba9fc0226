#include "core/sight/exposure.h"

#include "tests/reference/random_levels.h"
#include "tests/reference/slow_sight.h"
#include "tests/support.h"

namespace skulk {
namespace {

Observer AnyWatcher(reference::LevelMaker& maker, const Scene& scene) {
  const double range = maker.Pick(0, 3) == 0 ? kInfinity : maker.unit() * maker.Pick(1, 8);
  return {maker.OpenPoint(scene, 2),
          15.0 * maker.Pick(-48, 48),
          {std::array{1.0, 90.0, 180.0, 270.0, 360.0}[maker.Pick(0, 4)], range}};
}

TEST(Exposure, HidesAsAScanOfEveryViewDoes) {
  std::array<int, 2> counts = {};
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    reference::LevelMaker maker(seed);
    const auto level = maker.Compiled(reference::LevelMaker::Contents::kEveryKind);
    const SightMap map(*level);
    const Scene scene(*level);
    Viewer viewer(map, scene, Stance::kStanding);
    std::vector<Observer> observers;
    Exposure::Outlines outlines;
    for (int count = maker.Pick(0, 12); count > 0; --count) {
      observers.push_back(AnyWatcher(maker, scene));
      outlines.push_back(std::make_shared<Exposure::Outline>(viewer, observers.back()));
    }
    const Exposure exposure(outlines);
    const reference::SlowExposure slow(map, scene, Stance::kStanding, observers);
    Exposure::Patch patch;
    for (int i = 0; i < 100; ++i) {
      const Point point = maker.AnyPoint();
      const double radius = 0.2 * maker.unit() * maker.Pick(0, 3);
      const bool is_hidden = slow.Hides(point, radius);
      ASSERT_EQ(exposure.Hides(point, radius), is_hidden);
      patch.Reset(exposure, StepTowards(point, maker.AnyPoint(), maker.unit()), maker.unit(),
                  radius);
      ASSERT_EQ(patch.At(point).is_hidden, is_hidden);
      ++counts[is_hidden ? 1 : 0];
    }
  }
  for (const int count : counts) EXPECT_GT(count, 1000);
}

// On the lattice, so that bodies just touch the edges of views.
TEST(Exposure, HidesAllThatIsPlainlyHiddenAndMostOfItIs) {
  int hidden = 0;
  int plainly = 0;
  for (uint32_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    reference::LevelMaker maker(seed);
    const auto level = maker.Compiled(reference::LevelMaker::Contents::kEveryKind);
    const SightMap map(*level);
    const Scene scene(*level);
    Viewer viewer(map, scene, seed % 2 == 0 ? Stance::kStanding : Stance::kCrouching);
    const Observer observer = AnyWatcher(maker, scene);
    const Exposure exposure({std::make_shared<Exposure::Outline>(viewer, observer)});
    for (int i = 0; i < 200; ++i) {
      const Disc body = {maker.LatticePoint(4), 0.25 * maker.unit() * maker.Pick(0, 2)};
      const bool is_hidden = exposure.Hides(body.centre, body.radius);
      const bool is_plain = IsPlainlyHidden(viewer, observer, body);
      ASSERT_TRUE(is_hidden || !is_plain);
      hidden += is_hidden ? 1 : 0;
      plainly += is_plain ? 1 : 0;
    }
  }
  EXPECT_GT(plainly, 0.8 * hidden);
}

}  // namespace
}  // namespace skulk
