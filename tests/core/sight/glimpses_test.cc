#include "core/sight/glimpses.h"

#include "tests/reference/random_levels.h"
#include "tests/reference/slow_sight.h"
#include "tests/support.h"

namespace skulk {
namespace {

// One step, and the same cut into many.
class Interval {
 public:
  static constexpr int kParts = 256;

  Interval(const Level& level, Patrol patrol)
      : map_(level),
        whole_(Timeline::Plan(level, {{patrol}, 1}).value()),
        parts_(Timeline::Plan(
            level, {.patrols = {std::move(patrol)}, .step_seconds = 1.0 / kParts, .duration = 1})) {
  }

  bool StaysOutOfWalls() const { return parts_.ok(); }
  std::optional<double> First(const Segment& move, double radius) const {
    return Glimpses(map_, whole_, radius, Stance::kStanding).FirstDuring(0, move);
  }
  std::optional<double> FirstSampled(const Segment& move, double radius, int stride) const {
    for (int part = stride; part < kParts; part += stride) {
      const double share = static_cast<double>(part) / kParts;
      const reference::SlowExposure exposure(map_, whole_.SceneAt(0), Stance::kStanding,
                                             parts_->ObserversAt(part));
      if (!exposure.Hides(move.from + move.Direction() * share, radius)) return share;
    }
    return std::nullopt;
  }
  // With the cone of a turn in an instant taken as all round.
  bool SeesAt(double share, const Segment& move) const {
    const std::vector<Stride> strides = whole_.itineraries()[0].StridesAfter(0);
    const Stride& stride =
        *std::ranges::lower_bound(strides, share - 1e-12, {}, &Stride::last_share);
    Observer observer = stride.At(share);
    if (stride.first.heading != stride.last.heading) observer.cone.field_of_view += 2;
    if (share == stride.last_share) observer.cone.field_of_view = 360;
    return reference::SlowSees(whole_.SceneAt(0), Stance::kStanding, observer,
                               move.from + move.Direction() * share);
  }

 private:
  SightMap map_;
  Timeline whole_;
  absl::StatusOr<Timeline> parts_;
};

TEST(Glimpses, MissNoSampleAndAreReal) {
  std::array<int, 3> counts = {};
  for (uint32_t seed = 0; seed < 250; ++seed) {
    SCOPED_TRACE(seed);
    reference::LevelMaker maker(seed);
    const auto level = maker.Compiled(reference::LevelMaker::Contents::kEveryKind);
    const auto near = [&](Point point) {
      return StepTowards(point, maker.AnyPoint(), 2 * maker.unit());
    };
    Polyline route = {maker.AnyPoint()};
    route.insert(route.end(), {near(route[0]), near(route[0])});
    Patrol patrol = {.route = route, .speed = Length(route)};
    if (seed % 2 == 0)
      patrol = {.route = route, .headings = {10.0 * seed, 7.0 * seed, 0}, .point_seconds = 0.5};
    patrol.cone = {std::array{1.0, 60.0, 250.0, 360.0}[maker.Pick(0, 3)],
                   maker.unit() * maker.Pick(3, 20)};
    if (!Timeline::Plan(*level, {{patrol}, 1}).ok()) continue;
    const Interval interval(*level, patrol);
    for (int hider = 0; hider < 6 && interval.StaysOutOfWalls(); ++hider) {
      const Point from = maker.AnyPoint();
      const Segment move = {from, near(from)};
      const std::optional<double> first = interval.First(move, 0);
      ASSERT_LE(first.value_or(2), interval.FirstSampled(move, 0, 1).value_or(2));
      ASSERT_TRUE(!first || interval.SeesAt(*first, move));
      ++counts[(first ? 1 : 0) + (first > 0.01 ? 1 : 0)];

      const double radius = 0.3 * maker.unit();
      const double rim = interval.FirstSampled(move, radius, Interval::kParts / 8).value_or(2);
      const double of_body = interval.First(move, radius).value_or(2);
      ASSERT_LE(of_body, std::min(first.value_or(2), rim));
      if (seed % 2 == 0) {
        ASSERT_EQ(of_body, std::min(first.value_or(2), rim));
      }
    }
  }
  for (const int count : counts) EXPECT_GT(count, 40);
}

TEST(Glimpses, SeeWhatATurnAtACornerSweeps) {
  const auto level = Compiled("POLYGON ((0 0, 10 0, 10 10, 0 10))");
  const Interval interval(*level,
                          {.route = Polyline{{4, 5}, {5, 5}, {5, 8}}, .speed = 4, .cone = {10}});
  EXPECT_EQ(interval.First({{8, 7}, {8, 7}}, 0), 0.25);
  EXPECT_EQ(interval.First({{8, 3}, {8, 3}}, 0), std::nullopt);
}

TEST(Glimpses, SeeThroughADoorThatIsOpenOnlyBetweenSteps) {
  const auto level = Compiled(R"({"floors": [{"rect": [[0, 0], [10, 4]]}],
      "barriers": [{"line": [[5, 0], [5, 4]], "switch": "door"}]})");
  const Timeline timeline = Timeline::Plan(*level, {.patrols = {{Polyline{{1, 1}}}},
                                                    .step_seconds = 1,
                                                    .events = {{1.2, "door", false},
                                                               {1.3, "door", true},
                                                               {2.5, "door", false},
                                                               {2.5, "door", true}},
                                                    .duration = 3})
                                .value();
  const SightMap map(*level);
  Glimpses glimpses(map, timeline, 0.1, Stance::kStanding);
  const Segment stay = {{9, 2}, {9, 2}};
  EXPECT_EQ(glimpses.FirstDuring(0, stay), std::nullopt);
  EXPECT_NEAR(glimpses.FirstDuring(1, stay).value_or(0), 0.2, 1e-5);
  EXPECT_EQ(glimpses.FirstDuring(2, stay), std::nullopt);
}

TEST(Glimpses, CatchAHiderWhoPassesAKeyhole) {
  const auto level = Compiled(R"({"floors": [{"rect": [[0, 0], [10, 4]]}],
      "barriers": [{"line": [[0, 2], [5, 2]]}, {"line": [[5.0001, 2], [10, 2]]}]})");
  const Interval interval(*level, {Polyline{{5, 1}}});
  const Segment move = {{4.3, 3}, {5.3, 3}};
  EXPECT_EQ(interval.FirstSampled(move, 0, 1), std::nullopt);
  EXPECT_NEAR(interval.First(move, 0).value_or(0), 0.7, 1e-5);
}

}  // namespace
}  // namespace skulk
