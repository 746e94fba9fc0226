#include "core/hiding/value_table.h"

#include <array>
#include <numbers>

#include "core/base/status.h"
#include "core/geometry/predicates.h"
#include "core/navigation/straight_walk.h"
#include "core/navigation/surroundings.h"

namespace skulk {
namespace {

constexpr double kLeastRatio = 0.5;
constexpr double kMostRatio = 2;

// To a power of the square root of two.
double RoundedToHalfOctave(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  if (fraction < 0.5946) return std::ldexp(0.5, exponent);
  return std::ldexp(fraction < 0.8409 ? std::numbers::sqrt2 / 2 : 1, exponent);
}

}  // namespace

TableKey TableKeyFor(const Level& level, double hider_speed, double radius, Stance stance,
                     const Observer& observer) {
  const double ratio = observer.pace == 0 ? 1 : hider_speed / observer.pace;
  TableKey key{.speed_ratio = RoundedToHalfOctave(std::clamp(ratio, kLeastRatio, kMostRatio))};
  // A slow observer needs more nodes, for which the hider's make room.
  const double finest =
      std::sqrt(level.walkable_area() / 3000 * std::max(1.0, key.speed_ratio / 1.3));
  const double size = level.bounds().Diagonal();
  key.spacing = std::clamp(RoundedToHalfOctave(0.13 * hider_speed), finest, size);
  key.radius = radius < 0.1 * key.spacing ? 0 : RoundedToHalfOctave(radius);
  if (level.Has(kLowCover)) key.stance = stance;
  key.field_of_view = kDegreesPerHeading *
                      std::max(1.0, std::round(observer.cone.field_of_view / kDegreesPerHeading));
  key.range = observer.cone.range >= size ? kInfinity : RoundedToHalfOctave(observer.cone.range);
  return key;
}

std::vector<double> PacesAgainst(double hider_speed) {
  std::vector<double> paces;
  for (int half_octaves = -2; half_octaves <= 2; ++half_octaves) {
    paces.push_back(hider_speed * std::exp2(half_octaves / 2.0));
  }
  return paces;
}

absl::StatusOr<ValueTable> ValueTable::Build(const SightMap& map, const TableKey& key,
                                             const Context& context) {
  const Scene scene = Scene::WithSwitchesOff(map.level());
  SKULK_ASSIGN_OR_RETURN(
      Roadmap hiders,
      Roadmap::Scatter(scene, {key.spacing, key.radius, kMostHiderNodes, /*hugs_walls=*/true},
                       context));
  SKULK_ASSIGN_OR_RETURN(
      Roadmap observers,
      Roadmap::Scatter(scene, {0.9 * ObserverMoveOf(key), 0, kMostObserverNodes}, context));
  Links links = LinksOf(scene, hiders, key.radius);
  SKULK_ASSIGN_OR_RETURN(std::vector<int16_t> values,
                         SolveTableGame(map, scene, key, hiders, links, observers, context));
  ValueTable table(std::move(hiders), std::move(links), std::move(observers), std::move(values));
  table.FindGates(map.level(), key.radius);
  return table;
}

void ValueTable::FindGates(const Level& level, double radius) {
  const Scene start(level);
  const size_t switches = start.switches_on().size();
  if (switches == 0) return;
  const Links sure = LinksOf(start.WithAll(std::vector(switches, true)), hiders_, radius);
  for (size_t node = 0; node < links_.size(); ++node) {
    for (const uint16_t other : links_[node]) {
      if (std::ranges::count(sure[node], other) == 0) gates_.emplace_back(node, other);
    }
  }
}

int64_t ValueTable::Bytes() const {
  size_t bytes = values_.size() * sizeof(int16_t) + gates_.size() * sizeof(gates_[0]);
  for (const auto& links : links_) {
    bytes += sizeof(Links::value_type) + links.capacity() * sizeof(uint16_t);
  }
  return static_cast<int64_t>(bytes) + hiders_.Bytes() + observers_.Bytes();
}

ValueTable::LinksLeft ValueTable::LinksLeftIn(const Scene& scene) const {
  LinksLeft left;
  const auto cut = [&](uint16_t from, uint16_t to) {
    std::erase(left.try_emplace(from, links_[from]).first->second, to);
  };
  const std::vector<Point>& nodes = hiders_.nodes();
  if (std::ranges::count(scene.switches_on(), true) > 0) {
    for (const auto& [from, to] : gates_) {
      const uint32_t triangle = scene.level().locator().Find(nodes[from]).triangle;
      if (!scene.IsWalkable(triangle) ||
          !CanWalkStraight(scene, triangle, {nodes[from], nodes[to]})) {
        cut(from, to);
      }
    }
  }
  const double reach = kSpacingsPerMove * hiders_.spacing();
  for (const TemporaryBarrier& barrier : scene.temporary()) {
    if (!barrier.Is(kStopsMovement)) continue;
    for (const Segment& side : barrier.sides()) {
      const double extent = reach + Length(side.Direction()) / 2;
      hiders_.ForEachWithin((side.from + side.to) / 2, extent, [&](uint32_t from) {
        if (SquaredDistance(side, nodes[from]) > reach * reach) return;
        for (const uint16_t to : links_[from]) {
          if (to != from && Touch(side, {nodes[from], nodes[to]})) cut(from, to);
        }
      });
    }
  }
  return left;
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
  for (const auto& [node, weight] : weights) {
    for (int heading = 0; heading < kHeadings; ++heading) {
      if (by_heading[heading] == 0) continue;
      const float share = by_heading[heading] * weight / (total * kFullValue);
      const int16_t* const row = values_.data() + (node * kHeadings + heading) * values.size();
      for (size_t hider = 0; hider < values.size(); ++hider) values[hider] += share * row[hider];
    }
  }
  return values;
}

}  // namespace skulk
