#include "core/level/scene.h"

#include "core/geometry/predicates.h"

namespace skulk {
namespace {

double AreaOf(const Mesh& mesh, TriangleFilter include) {
  double area = 0;
  for (uint32_t triangle = 0; triangle < mesh.TriangleCount(); ++triangle) {
    if (include(triangle)) area += mesh.Area(triangle);
  }
  return area;
}

}  // namespace

Scene::Scene(const Level& level) : level_(&level) {
  for (const Switch& each : level.layout().switches) switches_on_.push_back(each.starts_on);
  ResolvePiles();
}

Scene Scene::WithSwitchesOff(const Level& level) {
  Scene scene(level);
  scene.switches_on_.assign(scene.switches_on_.size(), false);
  scene.ResolvePiles();
  return scene;
}

Scene Scene::CommonTo(std::span<const Scene> scenes) {
  Scene common = scenes[0];
  for (const Scene& scene : scenes) {
    for (size_t i = 0; i < common.switches_on_.size(); ++i) {
      if (!scene.switches_on_[i]) common.switches_on_[i] = false;
    }
  }
  common.ResolvePiles();
  return common;
}

absl::StatusOr<Scene> Scene::With(const SwitchStates& changes) const {
  const std::vector<Switch>& switches = level_->layout().switches;
  Scene changed = *this;
  for (const auto& [key, on] : changes) {
    const auto found = std::ranges::lower_bound(switches, key, {}, &Switch::key);
    if (found == switches.end() || found->key != key) {
      std::vector<std::string> keys(switches.size());
      std::ranges::transform(switches, keys.begin(), &Switch::key);
      return UnknownName("switch", key, keys);
    }
    changed.switches_on_[found - switches.begin()] = on;
  }
  changed.ResolvePiles();
  return changed;
}

void Scene::ResolvePiles() {
  kinds_.clear();
  for (const Pile& pile : level_->layout().piles) {
    Kinds kinds = pile.fixed;
    for (const auto& [index, kind] : pile.switched) kinds |= switches_on_[index] ? kind : 0;
    kinds_.push_back(kinds);
  }
}

bool Scene::StopsSight(uint32_t edge, Stance stance) const {
  const Kinds here = KindsOn(Mesh::TriangleOf(edge));
  const Kinds beyond = KindsOn(level_->mesh().Beyond(edge));
  const Kinds entered = KindsAlong(edge) | (beyond & ~here);
  const Kinds opaque = kWall | kSightOnly | (stance == Stance::kCrouching ? kLowCover : 0);
  return (entered & opaque) || (here & ~beyond & kSightOnly);
}

bool Scene::StopsMovement(uint32_t edge) const {
  return IsWalkable(Mesh::TriangleOf(edge)) &&
         (!IsWalkable(level_->mesh().Beyond(edge)) || (KindsAlong(edge) & kStopsMovement));
}

bool Scene::IsOpen(Point point) const {
  return std::ranges::any_of(level_->locator().Touching(point),
                             [&](uint32_t triangle) { return IsOpen(triangle); });
}

bool Scene::IsClear(Point point) const {
  const Locator::Triangles touching = level_->locator().Touching(point);
  for (const uint32_t triangle : touching) {
    if (!IsWalkable(triangle)) return false;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      if (StopsMovement(edge) && Side(level_->mesh().Edge(edge), point) == 0) return false;
    }
  }
  return !touching.empty();
}

std::optional<Point> Scene::NearestOpenPoint(Point point) const {
  return level_->locator().Nearest(point, [&](uint32_t triangle) { return IsOpen(triangle); });
}

std::vector<Segment> Scene::MovementBarriers() const {
  std::vector<Segment> barriers;
  for (uint32_t edge = 0; edge < level_->mesh().EdgeCount(); ++edge) {
    if (StopsMovement(edge)) barriers.push_back(level_->mesh().Edge(edge));
  }
  return barriers;
}

FloorParts Scene::FindParts() const {
  const Mesh& mesh = level_->mesh();
  Components components = FindComponents(
      mesh, [&](uint32_t triangle) { return IsWalkable(triangle); },
      [&](uint32_t edge) { return !(KindsAlong(edge) & kStopsMovement); });
  FloorParts parts{std::move(components.of_triangle), std::vector<double>(components.count),
                   std::vector<Point>(components.count)};
  for (uint32_t triangle = 0; triangle < mesh.TriangleCount(); ++triangle) {
    if (const uint32_t part = parts.of_triangle[triangle]; part != kNone) {
      if (parts.areas[part] == 0) parts.places[part] = mesh.Centroid(triangle);
      parts.areas[part] += mesh.Area(triangle);
    }
  }
  return parts;
}

double Scene::OpenArea() const {
  return AreaOf(level_->mesh(), [&](uint32_t triangle) { return IsOpen(triangle); });
}

double Scene::WalkableArea() const {
  return AreaOf(level_->mesh(), [&](uint32_t triangle) { return IsWalkable(triangle); });
}

}  // namespace skulk
