#include "core/sight/timeline.h"

#include "tests/support.h"

namespace skulk {
namespace {

using testing::ElementsAre;

class TimelineTest : public testing::Test {
 protected:
  absl::StatusOr<Timeline> Plan(const Scenario& scenario) {
    return Timeline::Plan(*level_, scenario);
  }

  template <typename Value>
  std::vector<Value> Track(const Scenario& scenario, Value Observer::* member, size_t patrol = 0) {
    const Timeline timeline = Plan(scenario).value();
    std::vector<Value> values(timeline.steps());
    for (int i = 0; i < timeline.steps(); ++i) values[i] = timeline.ObserversAt(i)[patrol].*member;
    return values;
  }

 private:
  std::unique_ptr<const Level> level_ = Compiled(R"({"floors": [{"rect": [[0, 0], [9, 9]]}],
      "barriers": [{"polygon": [[5, 5], [8, 6], [5, 8]]}, {"rect": [[1, 7], [2, 8]], "switch": "box"}],
      "routes": {"north": [[1, 1], [1, 3]]}})");
};

TEST_F(TimelineTest, StepsAtEvenArcLengthsAndAtTheEnd) {
  const Scenario scenario = {{{Polyline{{0, 0}, {2, 0}, {2, 0}, {2, 1.5}}, 5}}};
  EXPECT_THAT(Track(scenario, &Observer::position),
              ElementsAre(Point{0, 0}, Point{1, 0}, Point{2, 0}, Point{2, 1}, Point{2, 1.5}));
  EXPECT_THAT(Track(scenario, &Observer::heading), ElementsAre(0, 0, 0, 90, 90));
}

TEST_F(TimelineTest, PausesWaitAndLookAbout) {
  const Scenario scenario = {{{.route = Polyline{{0, 0}, {1, 0}, {1, 1}},
                               .speed = 1,
                               .pauses = {{1, 1, 200}, {0, 1, 45}, {1, 1.5}}}},
                             1};
  EXPECT_THAT(Track(scenario, &Observer::position),
              ElementsAre(Point{0, 0}, Point{0, 0}, Point{1, 0}, Point{1, 0}, Point{1, 0},
                          Point{1, 0.5}, Point{1, 1}));
  EXPECT_THAT(Track(scenario, &Observer::heading), ElementsAre(45, 45, 0, 200, 0, 90, 90));
}

TEST_F(TimelineTest, LoopsGoOnForAsLongAsTheScenario) {
  const Polyline route = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  const Scenario scenario = {
      .patrols = {{.route = route, .speed = 1, .pauses = {{0, 1}}, .loop = Loop::kCircuit},
                  {.route = route, .loop = Loop::kBackAndForth, .delay = -2},
                  {.route = route, .speed = 1, .delay = 2}},
      .step_seconds = 1,
      .duration = 7};
  const auto points = [&](std::vector<int> indices) {
    Polyline chosen(indices.size());
    std::ranges::transform(indices, chosen.begin(), [&](int index) { return route[index]; });
    return chosen;
  };
  EXPECT_EQ(Track(scenario, &Observer::position, 0), points({0, 0, 1, 2, 3, 0, 0, 1}));
  EXPECT_EQ(Track(scenario, &Observer::position, 1), points({2, 3, 2, 1, 0, 1, 2, 3}));
  EXPECT_EQ(Track(scenario, &Observer::position, 2), points({0, 0, 0, 1, 2, 3, 3, 3}));
  EXPECT_EQ(Plan({{scenario.patrols[1]}, 1})->steps(), 7);
}

TEST_F(TimelineTest, StridesPassWhereShorterStepsWould) {
  for (int seed = 0; seed < 108; ++seed) {
    SCOPED_TRACE(seed);
    Patrol patrol = {.route = Polyline{{0.5, 0.5}, {3, 1}, {3, 1}, {2, 4}},
                     .pauses = {{static_cast<size_t>(seed % 4), 0.37 * (seed % 5), 30}},
                     .loop = static_cast<Loop>(seed % 3),
                     .delay = 1.3 * (seed / 3 % 3 - 1)};
    const int pace = 1 + seed / 18;
    (seed / 9 % 2 == 0 ? patrol.speed : patrol.point_seconds) = 0.43 * pace;
    if (seed % 2 == 0) patrol.headings = {350, 20, 100, 270};
    const Timeline coarse = Plan({.patrols = {patrol}, .step_seconds = 1, .duration = 20}).value();
    const Timeline fine =
        Plan({.patrols = {patrol}, .step_seconds = 1.0 / 7, .duration = 20}).value();
    for (int step = 0; step < 140; ++step) {
      const double share = step % 7 / 7.0 + 1.0 / 7 - 1e-8;
      const std::vector<Stride> strides = coarse.itineraries()[0].StridesAfter(step / 7);
      const auto stride = std::ranges::lower_bound(strides, share, {}, &Stride::last_share);
      ASSERT_NE(stride, strides.end());
      const Observer expected = fine.ObserversAt(step + 1)[0];
      ASSERT_NEAR(Distance(stride->At(share).position, expected.position), 0, 1e-6);
      ASSERT_NEAR(std::remainder(stride->At(share).heading - expected.heading, 360), 0, 1e-4);
    }
  }
}

TEST_F(TimelineTest, RoundingAddsNoStep) {
  EXPECT_EQ(Plan({{{Polyline{{0, 0}, {2.1, 0}}, 1.5}}})->steps(), 8);
  EXPECT_EQ(Track({{{Polyline{{0, 0}, {2.1, 0}}, 1.5}}}, &Observer::position)[1].x, 0.3);
}

TEST_F(TimelineTest, ATraceKeepsItsHeadingWhileItWaits) {
  const Scenario scenario = {{{Polyline{{1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 2}}}}};
  EXPECT_THAT(Track(scenario, &Observer::heading), ElementsAre(90, 90, 90, 180, 180));
}

TEST_F(TimelineTest, VelocityAndPaceComeFromThePastAlone) {
  const Scenario scenario = {{{Polyline{{0, 1}, {1, 1}, {1, 1}, {1, 4}}}}};
  EXPECT_THAT(Track(scenario, &Observer::velocity),
              ElementsAre(Point{0, 0}, Point{5, 0}, Point{0, 0}, Point{0, 15}));
  EXPECT_THAT(Track(scenario, &Observer::pace), ElementsAre(0, 5, 5, 10));
}

TEST_F(TimelineTest, GivenHeadingsReplaceTheDirectionOfArrival) {
  const Polyline route = {{1, 1}, {2, 1}, {3, 1}};
  EXPECT_THAT(Track({{{route, {}, {7}}}}, &Observer::heading), ElementsAre(7, 7, 7));
  EXPECT_THAT(Track({{{route, {}, {1, 2, 3}}}}, &Observer::heading), ElementsAre(1, 2, 3));
  EXPECT_THAT(Plan({{{route, {}, {1, 2}}}}), IsInvalid("patrols[0].headings"));
}

TEST_F(TimelineTest, AShorterPatrolWaitsAtItsEnd) {
  const Scenario scenario = {{{"north", 10}, {Polyline{{4, 1}, {4, 2}, {4, 3}}}}};
  EXPECT_THAT(Track(scenario, &Observer::position),
              ElementsAre(Point{1, 1}, Point{1, 3}, Point{1, 3}));
}

TEST_F(TimelineTest, AnEventHoldsFromTheFirstStepAtOrAfterIt) {
  const auto timeline =
      Plan({.patrols = {{"north", 2}}, .events = {{0.7, "box", true}, {0.4, "box", false}}});
  std::vector<int> scenes(timeline->steps());
  for (int step = 0; step < timeline->steps(); ++step) scenes[step] = timeline->SceneIndexAt(step);
  EXPECT_THAT(scenes, ElementsAre(0, 0, 1, 1, 0, 0));
}

TEST_F(TimelineTest, AWalkAlongASlantingWallIsNudgedOutOfIt) {
  const Timeline timeline = Plan({{{Polyline{{5, 5}, {8, 6}}, 0.07}}}).value();
  for (int step = 0; step < timeline.steps(); ++step) {
    const Point position = timeline.ObserversAt(step)[0].position;
    ASSERT_TRUE(timeline.SceneAt(step).IsOpen(position));
    ASSERT_NEAR(position.y - 5, (position.x - 5) / 3, 1e-12);
  }
}

TEST_F(TimelineTest, NamesTheFieldAtFault) {
  EXPECT_THAT(Plan({{{Polyline{{1, 1}, {5.25, 6}}}}}),
              IsInvalid("patrols[0].route: step 1 at (5.25, 6) is inside a wall or off the floor; "
                        "the nearest open point is (5, 6)"));
  EXPECT_THAT(Plan({{{Polyline{{-50, 4}}}}}), IsInvalid("the nearest open point is (0, 4)"));
  EXPECT_THAT(Plan({{{"south"}}}), IsInvalid("patrols[0].route_name"));
  EXPECT_THAT(Plan({{{"north", 0}}}), IsInvalid("patrols[0].speed"));
  EXPECT_THAT(Plan({{{"north", 1, {}, {NAN}}}}), IsInvalid("patrols[0].cone.field_of_view"));
  EXPECT_THAT(Plan({.patrols = {{"north"}}, .events = {{99, "gate"}}}), IsInvalid("events[0].key"));
  EXPECT_THAT(Plan({}), IsInvalid("patrols"));
  EXPECT_THAT(Plan({{{"north", 1e-300}}}), IsTooLarge("steps"));
}

}  // namespace
}  // namespace skulk
