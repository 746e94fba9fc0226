#include "server/report/difference/level_edits.h"

#include <array>
#include <map>

#include "core/base/status.h"
#include "server/report/boxes.h"

namespace skulk {
namespace {

// Edges are compared only with those of the same layer: a solid wall is not a hollow one.
struct Layer {
  BarrierKind kind = BarrierKind::kWall;
  bool is_line = false;

  friend auto operator<=>(const Layer&, const Layer&) = default;
};

// One of the things that a level has, as it is in one level.
struct Version {
  bool exists = false;
  std::map<Layer, std::vector<Segment>> layers;
  // What edges cannot tell.
  bool starts_off = false;
  Polyline route;
};

enum Age { kOld, kNew };

// One with a name is edited as a whole. One without is all of a sort, such as the walls.
struct Feature {
  bool is_named = false;
  std::array<Version, 2> versions;
};

// By what they are called.
using Features = std::map<std::string, Feature>;

void AddEdges(std::span<const Point> line, std::vector<Segment>& edges) {
  for (size_t i = 1; i < line.size(); ++i) {
    if (line[i - 1] != line[i]) edges.push_back({line[i - 1], line[i]});
  }
}

void AddEdges(const Polygon& polygon, std::vector<Segment>& edges) {
  const auto add_ring = [&](const Ring& ring) {
    AddEdges(ring, edges);
    if (!ring.empty()) AddEdges(std::array{ring.back(), ring.front()}, edges);
  };
  add_ring(polygon.outline);
  std::ranges::for_each(polygon.holes, add_ring);
}

std::string KindName(BarrierKind kind) {
  constexpr std::array kNames = {"wall", "movement-only barrier", "sight-only barrier",
                                 "low cover"};
  return kNames[static_cast<int>(kind)];
}

void AddFeatures(const LevelDefinition& level, Age age, Features& features) {
  const auto version_of = [&](const std::string& sort, const std::string* name) -> Version& {
    Feature& feature = features[name ? fmt::format("{} '{}'", sort, *name) : sort];
    feature.is_named = name != nullptr;
    feature.versions[age].exists = true;
    return feature.versions[age];
  };
  std::vector<Segment>& floor = version_of("floor outline", nullptr).layers[{}];
  for (const Polygon& polygon : level.floors) AddEdges(polygon, floor);
  if (level.floors.empty()) AddEdges(Polygon{CornersOf(BoundsOf(level))}, floor);

  for (const Barrier& barrier : level.barriers) {
    Version& version = barrier.switch_key.empty() ? version_of(KindName(barrier.kind), nullptr)
                                                  : version_of("switch", &barrier.switch_key);
    version.starts_off = barrier.starts_off;
    const Layer layer = {barrier.kind, std::holds_alternative<Polyline>(barrier.shape)};
    std::visit([&](const auto& shape) { AddEdges(shape, version.layers[layer]); }, barrier.shape);
  }
  for (const auto& [name, route] : level.routes) {
    Version& version = version_of("route", &name);
    version.route = route;
    AddEdges(route, version.layers[{}]);
  }
  for (const auto& [name, point] : level.points) {
    version_of("point", &name).layers[{}].push_back({point, point});
  }
  for (const auto& [name, polygons] : level.regions) {
    Version& version = version_of("region", &name);
    for (const Polygon& polygon : polygons) AddEdges(polygon, version.layers[{}]);
  }
}

Box BoundsOf(const Feature& feature) {
  Box bounds;
  for (const Version& version : feature.versions) {
    for (const Point point : version.route) bounds.Add(point);
    for (const auto& entry : version.layers) {
      for (const Segment& edge : entry.second) bounds = Joined(bounds, {edge.from, edge.to});
    }
  }
  return bounds;
}

absl::StatusOr<EdgeChanges> CompareLayers(Feature& feature, const Context& context) {
  auto& [before, after] = feature.versions;
  for (const auto& entry : before.layers) after.layers.try_emplace(entry.first);
  EdgeChanges all;
  for (const auto& [layer, edges] : after.layers) {
    SKULK_ASSIGN_OR_RETURN(const EdgeChanges changes,
                           CompareEdges(before.layers[layer], edges, context));
    all.Append(changes);
  }
  return all;
}

v1::EditKind KindOf(bool has_old, bool has_new) {
  if (has_old && has_new) return v1::EDIT_KIND_CHANGED;
  return has_new ? v1::EDIT_KIND_ADDED : v1::EDIT_KIND_REMOVED;
}

bool DiffersBeyondEdges(const Feature& feature) {
  const auto& [before, after] = feature.versions;
  return before.exists != after.exists || before.starts_off != after.starts_off ||
         before.route != after.route;
}

}  // namespace

absl::StatusOr<std::vector<LevelEdit>> FindLevelEdits(const Level& before, const Level& after,
                                                      const Context& context) {
  std::vector<LevelEdit> edits;
  if (&before == &after) return edits;
  Features features;
  AddFeatures(before.definition(), kOld, features);
  AddFeatures(after.definition(), kNew, features);
  const Box area = Joined(before.bounds(), after.bounds());

  for (auto& [what, feature] : features) {
    SKULK_ASSIGN_OR_RETURN(EdgeChanges changes, CompareLayers(feature, context));
    if (!feature.is_named) {
      SKULK_ASSIGN_OR_RETURN(auto groups, GroupNearby(changes, area, context));
      for (EdgeChanges& group : groups) {
        edits.push_back({KindOf(!group.removed.empty(), !group.added.empty()), what, group.Bounds(),
                         std::move(group)});
      }
    } else if (!changes.IsEmpty() || DiffersBeyondEdges(feature)) {
      const Box bounds = changes.IsEmpty() ? BoundsOf(feature) : changes.Bounds();
      edits.push_back({KindOf(feature.versions[kOld].exists, feature.versions[kNew].exists), what,
                       bounds.IsEmpty() ? area : bounds, std::move(changes)});
    }
  }
  std::ranges::stable_sort(edits, std::greater(),
                           [](const LevelEdit& edit) { return edit.bounds.Diagonal(); });
  return edits;
}

int64_t LevelEditBytes(const Level& before, const Level& after) {
  // If no edge is shared: its copies, its line, and its two ends on that.
  constexpr int64_t kBytesPerEdge = 512;
  if (&before == &after) return 0;
  return kBytesPerEdge * (VertexCount(before.definition()) + VertexCount(after.definition()));
}

}  // namespace skulk
