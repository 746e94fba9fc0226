#include "core/level/scene.h"

#include "core/base/status.h"
#include "core/geometry/flood.h"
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

absl::StatusOr<size_t> Scene::IndexOf(const std::string& key) const {
  const std::vector<Switch>& switches = level_->layout().switches;
  const auto found = std::ranges::lower_bound(switches, key, {}, &Switch::key);
  if (found != switches.end() && found->key == key) return found - switches.begin();
  std::vector<std::string> keys(switches.size());
  std::ranges::transform(switches, keys.begin(), &Switch::key);
  return UnknownName("switch", key, keys);
}

absl::StatusOr<Scene> Scene::With(const SwitchStates& changes) const {
  if (changes.empty()) return *this;
  std::vector<bool> switches_on = switches_on_;
  for (const auto& [key, on] : changes) {
    SKULK_ASSIGN_OR_RETURN(const size_t index, IndexOf(key));
    switches_on[index] = on;
  }
  return WithAll(switches_on);
}

Scene Scene::WithAll(const std::vector<bool>& switches_on) const {
  Scene changed = *this;
  if (switches_on.size() != switches_on_.size()) return changed;
  changed.switches_on_ = switches_on;
  changed.ResolvePiles();
  return changed;
}

Scene Scene::WithTemporary(std::span<const TemporaryBarrier> temporary) const {
  Scene changed = *this;
  changed.temporary_ = temporary;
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
  return !IsInTemporary(point, kWall) &&
         std::ranges::any_of(level_->locator().Touching(point),
                             [&](uint32_t triangle) { return IsOpen(triangle); });
}

bool Scene::IsInTemporary(Point point, Kinds kinds) const {
  return std::ranges::any_of(temporary_, [&](const TemporaryBarrier& barrier) {
    return barrier.Is(kinds) && barrier.Surrounds(point);
  });
}

bool Scene::IsClear(Point point) const {
  const Locator::Triangles touching = level_->locator().Touching(point);
  for (const uint32_t triangle : touching) {
    if (!IsWalkable(triangle)) return false;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      if (StopsMovement(edge) && Side(level_->mesh().Edge(edge), point) == 0) return false;
    }
  }
  return !touching.empty() &&
         std::ranges::none_of(temporary_, [&](const TemporaryBarrier& barrier) {
           return barrier.Is(kStopsMovement) && barrier.HoldsOrTouches(point);
         });
}

std::optional<Point> Scene::NearestOpenPoint(Point point) const {
  const std::optional<Point> on_floor =
      level_->locator().Nearest(point, [&](uint32_t triangle) { return IsOpen(triangle); });
  if (!on_floor || IsOpen(*on_floor)) return on_floor;
  std::optional<Point> nearest;
  for (const TemporaryBarrier& barrier : temporary_) {
    if (!barrier.Is(kWall)) continue;
    for (const Segment& side : barrier.sides()) {
      const Point outside = NearestPoint(side, *on_floor) - LeftNormal(side) * level_->Hair();
      if ((!nearest || Distance(outside, point) < Distance(*nearest, point)) && IsOpen(outside)) {
        nearest = outside;
      }
    }
  }
  return nearest;
}

std::vector<Segment> Scene::MovementBarriers() const {
  std::vector<Segment> barriers;
  AddTemporaryOutlines(barriers);
  for (uint32_t edge = 0; edge < level_->mesh().EdgeCount(); ++edge) {
    if (StopsMovement(edge)) barriers.push_back(level_->mesh().Edge(edge));
  }
  return barriers;
}

std::vector<Segment> Scene::MovementBarriersNear(Point point, double distance) const {
  const auto is_far = [&](const Segment& segment) {
    return SquaredDistance(segment, point) > distance * distance;
  };
  std::vector<Segment> barriers;
  AddTemporaryOutlines(barriers);
  std::erase_if(barriers, is_far);
  const Mesh& mesh = level_->mesh();
  Flood flood;
  flood.Restart(level_->locator().Find(level_->bounds().Clamp(point)).triangle);
  for (size_t i = 0; i < flood.size(); ++i) {
    for (uint32_t edge = 3 * flood[i]; edge < 3 * flood[i] + 3; ++edge) {
      if (mesh.twins[edge] == kNone || is_far(mesh.Edge(edge))) continue;
      if (StopsMovement(edge)) barriers.push_back(mesh.Edge(edge));
      flood.Reach(mesh.Beyond(edge));
    }
  }
  return barriers;
}

void Scene::AddTemporaryOutlines(std::vector<Segment>& barriers) const {
  for (const TemporaryBarrier& barrier : temporary_) {
    if (!barrier.Is(kStopsMovement)) continue;
    for (const Segment& side : barrier.sides()) barriers.push_back(side.Reversed());
  }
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
