#include "core/hiding/forecast.h"

#include "core/geometry/predicates.h"
#include "core/navigation/prediction.h"
#include "core/sight/view.h"
#include "tests/support.h"

namespace skulk {
namespace {

// Two rooms with a door between them, and a pillar in the western one.
class TwoRooms : public testing::Test {
 protected:
  static constexpr double kMoveSeconds = 0.5;
  static constexpr Segment kDoor = {{10, 3}, {10, 7}};

  std::vector<float> ForecastIn(const Scene& scene, std::span<const Observer> observers) const {
    std::vector<Threat> threats;
    for (const Observer& observer : observers) threats.push_back({&table, observer});
    Viewer viewer(map, scene, Stance::kStanding);
    return Forecast(viewer, threats, kMoveSeconds);
  }

  // As the manual defines it, with a line of sight for each node.
  std::vector<float> SlowForecast(const Scene& scene, std::vector<Observer> observers,
                                  int moves) const {
    std::vector<double> value(nodes.size(), 1);
    std::vector<double> cover(nodes.size(), 1);
    Viewer viewer(map, scene, Stance::kStanding);
    for (Observer& observer : observers) {
      const std::vector<float> against = table.ValuesAgainst(observer, scene);
      for (size_t i = 0; i < nodes.size(); ++i) {
        value[i] *= against[i];
        if (!scene.switches_on()[0] || Sees(viewer, observer, nodes[i])) {
          cover[i] *= std::min(against[i] / 0.05, 1.0);
        }
      }
      observer.position =
          PredictPosition(scene, observer.position, observer.velocity, kMoveSeconds);
      observer.heading += observer.turn_rate * kMoveSeconds;
    }
    if (moves == 0) return {value.begin(), value.end()};
    const std::vector<float> later = SlowForecast(scene, observers, moves - 1);
    std::vector<ValueTable::Link> links = table.GatesOpenIn(scene);
    for (size_t i = 0; i < nodes.size(); ++i) {
      for (const uint16_t other : table.sure_links()[i]) links.emplace_back(i, other);
    }
    std::vector<float> best(nodes.size());
    for (const auto& [from, to] : links) {
      best[from] = std::max<float>(best[from], 0.15 * value[from] + 0.85 * cover[from] * later[to]);
    }
    return best;
  }

  std::unique_ptr<const Level> level = Compiled(R"({
    "floors": [{"rect": [[0, 0], [20, 10]]}],
    "barriers": [{"rect": [[4, 4], [6, 6]]},
                 {"line": [[10, 0], [10, 3]]}, {"line": [[10, 7], [10, 10]]},
                 {"line": [[10, 3], [10, 7]], "switch": "door"}]})");
  SightMap map{*level};
  Scene shut{*level};
  Scene open = Scene::WithSwitchesOff(*level);
  ValueTable table =
      ValueTable::Build(map, TableKeyFor(*level, 6, 0, Stance::kStanding, {}), {}).value();
  const std::vector<Point>& nodes = table.hider_nodes().nodes();
};

TEST_F(TwoRooms, AForecastIsThatOfItsDefinition) {
  const std::vector<Observer> observers = {
      {.position = {1, 1.1}, .velocity = {5, 0.3}},
      {.position = {8.3, 8.7}},
      {.position = {18, 2.2}, .velocity = {-4, 1.5}, .turn_rate = 30}};
  for (const Scene* scene : {&open, &shut}) {
    EXPECT_THAT(ForecastIn(*scene, observers),
                testing::Pointwise(testing::FloatNear(1e-5),
                                   SlowForecast(*scene, observers, kForecastMoves)));
  }
}

TEST_F(TwoRooms, OnlyAnOpenDoorLetsAHiderThrough) {
  const auto crosses = [&](const ValueTable::Link& link) {
    return Touch({nodes[link.first], nodes[link.second]}, kDoor);
  };
  EXPECT_GT(std::ranges::count_if(table.GatesOpenIn(open), crosses), 10);
  EXPECT_EQ(std::ranges::count_if(table.GatesOpenIn(shut), crosses), 0);
  for (size_t node = 0; node < nodes.size(); ++node) {
    for (const uint16_t other : table.sure_links()[node]) EXPECT_FALSE(crosses({node, other}));
  }
}

TEST_F(TwoRooms, AShutDoorIsCoverButLessThanAWall) {
  const std::array observers = {Observer{.position = {2, 8}}};
  const auto value_at = [&](const Scene& scene, Point place) {
    const auto nearest =
        std::ranges::min_element(nodes, {}, [&](Point node) { return Distance(node, place); });
    return ForecastIn(scene, observers)[nearest - nodes.begin()];
  };
  const Point behind_door = {16, 3};
  const Point behind_wall = {11, 9.5};
  EXPECT_LT(value_at(open, behind_door), 0.01);
  EXPECT_GT(value_at(shut, behind_door), 0.1);
  EXPECT_LT(value_at(shut, behind_door), value_at(shut, behind_wall));
}

}  // namespace
}  // namespace skulk
