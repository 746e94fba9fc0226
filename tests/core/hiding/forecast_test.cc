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
    std::vector<Forecaster::Threat> threats;
    while (threats.size() < observers.size()) threats.push_back({&table, threats.size()});
    Forecaster forecaster(map, scene, observers);
    // What it keeps from one forecast must not spoil the next.
    forecaster.Forecast(std::span(threats).first(1), kMoveSeconds, Stance::kStanding);
    forecaster.Forecast(threats, 2 * kMoveSeconds, Stance::kStanding);
    return forecaster.Forecast(threats, kMoveSeconds, Stance::kStanding);
  }

  using Link = std::pair<size_t, size_t>;
  std::vector<Link> LinksIn(const Scene& scene) const {
    const ValueTable::LinksLeft left = table.LinksLeftIn(scene);
    std::vector<Link> links;
    for (size_t from = 0; from < nodes.size(); ++from) {
      for (const size_t to : left.contains(from) ? left.at(from) : table.links()[from]) {
        links.emplace_back(from, to);
      }
    }
    return links;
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
    std::vector<float> best(nodes.size());
    for (const auto& [from, to] : LinksIn(scene)) {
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
  const auto crossings = [&](const Scene& scene) {
    return std::ranges::count_if(LinksIn(scene), [&](const Link& link) {
      return Touch({nodes[link.first], nodes[link.second]}, kDoor);
    });
  };
  const auto blocked_by = [&](BarrierKind kind) {
    const std::array barriers = {TemporaryBarrier::Of({{kDoor.from, kDoor.to}}, kind).value()};
    return crossings(open.WithTemporary(barriers));
  };
  EXPECT_GT(crossings(open), 10);
  EXPECT_EQ(crossings(shut), 0);
  EXPECT_EQ(blocked_by(BarrierKind::kWall), 0);
  EXPECT_EQ(blocked_by(BarrierKind::kSightOnly), crossings(open));
}

TEST_F(TwoRooms, AShutDoorIsCoverButLessThanAWall) {
  const std::array observers = {Observer{.position = {2, 8}}};
  const auto value_at = [&](const Scene& scene, Point place) {
    const auto nearest =
        std::ranges::min_element(nodes, {}, [&](Point node) { return Distance(node, place); });
    return ForecastIn(scene, observers)[nearest - nodes.begin()];
  };
  const Point behind_door = {16, 5};
  const Point behind_wall = {11, 9.5};
  EXPECT_LT(value_at(open, behind_door), 0.05);
  EXPECT_GT(value_at(shut, behind_door), 0.1);
  EXPECT_LT(value_at(shut, behind_door), value_at(shut, behind_wall));
}

}  // namespace
}  // namespace skulk
