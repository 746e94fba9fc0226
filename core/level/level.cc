#include "core/level/level.h"

#include "core/base/heap.h"
#include "core/base/status.h"
#include "core/level/gaps.h"
#include "core/level/scene.h"

namespace skulk {
namespace {

constexpr double kLeastSize = 1e-9;

Box BoundsOfOpenFloor(const Layout& layout) {
  Box bounds;
  for (uint32_t edge = 0; edge < layout.mesh.EdgeCount(); ++edge) {
    if (!(layout.PileOn(Mesh::TriangleOf(edge)).fixed & kWall)) bounds.Add(layout.mesh.From(edge));
  }
  return bounds;
}

void NoteGaps(const Layout& layout, double size, Notes& notes) {
  // Only a hint, so where walls are too crowded to search, some go untold.
  Effort effort(1'000'000 + int64_t{20} * layout.mesh.TriangleCount());
  for (const Gap& gap : FindGaps(layout, kWall, HairlineOf(layout, size), effort)) {
    notes.Add(NoteCode::kGap, gap.corner,
              "barriers: sight leaks through a gap of {:.3g} between walls", gap.Width());
  }
}

size_t BytesOf(const Polyline& line) { return HeapBytes(line); }
size_t BytesOf(const Pile& pile) { return HeapBytes(pile.switched); }
size_t BytesOf(const Switch& a_switch) { return HeapBytes(a_switch.key); }
size_t BytesOf(const Note& note) { return HeapBytes(note.message); }
size_t BytesOf(const Polygon& polygon);
size_t BytesOf(const Barrier& barrier);

template <typename Element>
size_t BytesOf(const std::vector<Element>& list) {
  size_t bytes = HeapBytes(list);
  for (const Element& element : list) bytes += BytesOf(element);
  return bytes;
}

template <typename Feature>
size_t BytesOf(const std::map<std::string, Feature>& features) {
  size_t bytes = HeapBytes(features);
  for (const auto& [name, feature] : features) bytes += BytesOf(feature);
  return bytes;
}

size_t BytesOf(const Polygon& polygon) { return BytesOf(polygon.outline) + BytesOf(polygon.holes); }

size_t BytesOf(const Barrier& barrier) {
  return HeapBytes(barrier.switch_key) +
         std::visit([](const auto& shape) { return BytesOf(shape); }, barrier.shape);
}

size_t BytesOf(const LevelDefinition& definition) {
  return BytesOf(definition.floors) + BytesOf(definition.barriers) + BytesOf(definition.routes) +
         HeapBytes(definition.points) + BytesOf(definition.regions);
}

size_t BytesOf(const Layout& layout) {
  return layout.mesh.Bytes() + BytesOf(layout.switches) + BytesOf(layout.piles) +
         HeapBytes(layout.triangle_piles) + HeapBytes(layout.edge_piles);
}

}  // namespace

absl::StatusOr<std::unique_ptr<const Level>> Level::Compile(LevelDefinition definition,
                                                            const Budgets& budgets,
                                                            const Context& context) {
  SKULK_RETURN_IF_ERROR(Validate(definition));
  Notes notes;
  SKULK_ASSIGN_OR_RETURN(Layout layout, BuildLayout(definition, budgets.crossings, context, notes));
  if (BoundsOfOpenFloor(layout).Diagonal() < kLeastSize) {
    return InvalidArgument("floors: the floor has no area to speak of; give one over {:g} across",
                           kLeastSize);
  }
  return std::unique_ptr<const Level>(
      new Level(std::move(definition), std::move(layout), std::move(notes)));
}

Level::Level(LevelDefinition definition, Layout layout, Notes notes)
    : definition_(std::move(definition)),
      layout_(std::move(layout)),
      notes_(std::move(notes)),
      bounds_(BoundsOfOpenFloor(layout_)),
      locator_(layout_.mesh, bounds_) {
  for (const Barrier& barrier : definition_.barriers) kinds_ |= KindBit(barrier.kind);
  walkable_area_ = Scene::WithSwitchesOff(*this).WalkableArea();
  NoteFeaturesInWalls();
  NoteGaps(layout_, bounds_.Diagonal(), notes_);
  NoteSealedOffFloor();
}

void Level::NoteSealedOffFloor() {
  const FloorParts parts = Scene::WithSwitchesOff(*this).FindParts();
  const uint32_t largest = parts.Largest();
  for (uint32_t part = 0; part < parts.areas.size(); ++part) {
    if (part == largest) continue;
    notes_.Add(NoteCode::kSealedOff, parts.places[part],
               "floors: an area of {:.6g} is sealed off from the largest part of the floor",
               parts.areas[part]);
  }
}

void Level::NoteFeaturesInWalls() {
  const Scene scene(*this);
  for (const auto& [name, point] : definition_.points) {
    if (scene.IsOpen(point)) continue;
    notes_.Add(NoteCode::kInsideWall, point, "points[{}]: is inside a wall", Quoted(name));
  }
  for (const auto& [name, route] : definition_.routes) {
    for (size_t i = 0; i < route.size(); ++i) {
      if (scene.IsOpen(route[i])) continue;
      notes_.Add(NoteCode::kInsideWall, route[i], "routes[{}][{}]: is inside a wall", Quoted(name),
                 i);
      break;
    }
  }
}

size_t Level::Bytes() const {
  return sizeof(Level) + BytesOf(definition_) + BytesOf(layout_) + BytesOf(notes_.repairs) +
         BytesOf(notes_.warnings) + locator_.Bytes();
}

}  // namespace skulk
