#include "core/hiding/value_table.h"

#include <array>

#include "core/base/status.h"
#include "core/navigation/surroundings.h"

namespace skulk {
namespace {

double RoundedToThirdOfOctave(double value) {
  return std::exp2(std::round(3 * std::log2(value)) / 3);
}

}  // namespace

TableKey TableKeyFor(double hider_speed, double radius, Stance stance, const Observer& observer) {
  const double observer_speed = Length(observer.velocity);
  const double ratio =
      observer_speed == 0 ? 1 : std::clamp(hider_speed / observer_speed, 0.25, 4.0);
  return {RoundedToThirdOfOctave(hider_speed),
          RoundedToThirdOfOctave(ratio),
          radius,
          stance,
          observer.cone.field_of_view,
          observer.cone.range};
}

absl::StatusOr<ValueTable> ValueTable::Build(const SightMap& map, const TableKey& key,
                                             const Context& context) {
  const Scene scene = Scene::WithSwitchesOff(map.level());
  // A slow observer needs more nodes, for which the hider's make room.
  const double finest =
      std::sqrt(scene.WalkableArea() / 3000 * std::max(1.0, key.speed_ratio / 1.3));
  const double spacing = std::max(0.13 * key.hider_speed, finest);
  const double stride = StrideOf(key, spacing);
  SKULK_ASSIGN_OR_RETURN(
      Roadmap hiders,
      Roadmap::Scatter(scene, {spacing, key.radius, kMostHiderNodes, /*hugs_walls=*/true},
                       context));
  SKULK_ASSIGN_OR_RETURN(Roadmap observers,
                         Roadmap::Scatter(scene, {0.9 * stride, 0, kMostObserverNodes}, context));
  SKULK_ASSIGN_OR_RETURN(std::vector<int16_t> values,
                         SolveTableGame(map, scene, key, hiders, observers, context));
  return ValueTable(std::move(hiders), std::move(observers), std::move(values));
}

std::vector<float> ValueTable::ValuesAgainst(const Observer& observer, const Scene& scene) const {
  // One that sees all round and stands still may set off any way.
  const bool is_still = observer.velocity == Point();
  const Point course =
      is_still || !observer.SeesAllRound() ? DirectionOf(observer.heading) : observer.velocity;
  std::array<float, kHeadings> by_heading;
  for (int heading = 0; heading < kHeadings; ++heading) {
    const double off = std::remainder(DegreesOf(course) / kDegreesPerHeading - heading, kHeadings);
    by_heading[heading] =
        is_still && observer.SeesAllRound() ? 1.0 / kHeadings : std::max(1 - std::abs(off), 0.0);
  }

  const double extent = 1.3 * observers_.spacing();
  Surroundings around;
  around.Reset(std::array{&scene}, observer.position, 2 * extent, 0);
  std::vector<std::pair<uint32_t, float>> weights;
  float total = 0;
  // An observer on a wall, or on water, can walk to no node, and takes whichever are near.
  for (int attempt = 0; attempt < 3 && weights.empty(); ++attempt) {
    const double limit = attempt == 0 ? extent : 2 * extent;
    observers_.ForEachWithin(observer.position, limit, [&](uint32_t node) {
      if (attempt < 2 && !around.AllowsMoveTo(observers_.nodes()[node])) return;
      const double nearness = 1.001 - Distance(observers_.nodes()[node], observer.position) / limit;
      total += weights.emplace_back(node, nearness * nearness).second;
    });
  }

  std::vector<float> values(hiders_.nodes().size(), weights.empty() ? 1 : 0);
  for (size_t hider = 0; hider < values.size(); ++hider) {
    for (const auto& [node, weight] : weights) {
      const int16_t* const row = &values_[(hider * observers_.nodes().size() + node) * kHeadings];
      float sum = 0;
      for (int heading = 0; heading < kHeadings; ++heading)
        sum += by_heading[heading] * row[heading];
      values[hider] += sum * weight / (total * kFullValue);
    }
  }
  return values;
}

}  // namespace skulk
