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
