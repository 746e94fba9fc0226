// Small 3D scenes for the tests of meshes, and questions about the levels that they make.
#pragma once

#include <fmt/format.h>

#include "core/geometry/predicates.h"
#include "tests/core/import/importing.h"

namespace skulk::meshes {

using Xyz = std::array<double, 3>;

// Writes OBJ with y up. A point of the plan is x and z.
class Builder {
 public:
  Builder& Object(std::string_view name) { return Line(fmt::format("o {}", name)); }
  Builder& Line(std::string_view line) {
    text_.append(line) += '\n';
    return *this;
  }
  // Turns all that follows about the origin, from +x towards +z.
  Builder& Turn(double degrees) {
    turn_ = DirectionOf(degrees);
    return *this;
  }

  Builder& Face(const std::vector<Xyz>& corners, std::string_view keyword = "f") {
    std::string face(keyword);
    auto back = -std::ssize(corners);
    for (const auto& [x, y, z] : corners) {
      const Point at = Rotated({x, z}, turn_);
      Line(fmt::format("v {} {} {}", at.x, y, at.y));
      face += fmt::format(" {}", back++);
    }
    return Line(face);
  }
  // Facing up, and rising along x.
  Builder& Ramp(Point min, Point max, double from, double to) {
    return Face(
        {{min.x, from, min.y}, {min.x, from, max.y}, {max.x, to, max.y}, {max.x, to, min.y}});
  }
  Builder& Floor(Point min, Point max, double height = 0) { return Ramp(min, max, height, height); }
  // Facing left of the way from `from` to `to`, taking +z to be left of +x.
  Builder& Sheet(Point from, Point to, double bottom, double top) {
    return Face(
        {{from.x, bottom, from.y}, {to.x, bottom, to.y}, {to.x, top, to.y}, {from.x, top, from.y}});
  }
  Builder& Tube(Point min, Point max, double bottom, double top) {
    const Ring ring = CornersOf({min, max});
    for (size_t i = 0; i < 4; ++i) Sheet(ring[(i + 1) % 4], ring[i], bottom, top);
    return *this;
  }
  Builder& Ceiling(Point min, Point max, double height) {
    return Floor({max.x, min.y}, {min.x, max.y}, height);
  }
  Builder& Block(Point min, Point max, double bottom, double top) {
    return Tube(min, max, bottom, top).Floor(min, max, top).Ceiling(min, max, bottom);
  }

  const std::string& text() const { return text_; }
  Import Read(const ImportOptions& options = {}) const {
    return Imported({{"scene.obj", text_}}, options);
  }

 private:
  std::string text_;
  Point turn_ = {1, 0};
};

// A floor of 20 by 10, with its corner at the origin.
inline Builder Yard() { return Builder().Object("Ground").Floor({0, 0}, {20, 10}); }

// The ground of 20 by 10, with a slab of 10 by 10 at height 3 that ten steps lead up to.
inline Builder TwoStoreys() {
  Builder scene = Yard();
  scene.Object("Upper").Block({10, 0}, {20, 10}, 2.8, 3);
  scene.Object("Cupboard").Block({14, 4}, {15, 6}, 3, 5);
  scene.Object("Pillar").Block({17, 4}, {18, 5}, 0, 2.8);
  for (int i = 0; i < 10; ++i) {
    scene.Object(fmt::format("Step{}", i))
        .Block({5 + i * 0.5, 0}, {5.5 + i * 0.5, 2}, 0, 0.3 * (i + 1));
  }
  return scene;
}

class Result {
 public:
  explicit Result(Import import) : import_(std::move(import)), level_(Compiled(import_)) {}

  const LevelDefinition& level() const { return level_->definition(); }
  std::string Remarks() const { return fmt::format("{}", fmt::join(import_.remarks, "\n")); }
  double Area() const { return Scene(*level_).WalkableArea(); }
  size_t Parts() const { return Scene(*level_).FindParts().areas.size(); }
  bool IsClear(Point point) const { return Scene(*level_).IsClear(point); }

  // What stops a straight line, by a scan of every edge: "wall", "low_cover", "movement_only",
  // "sight_only" or "door", whichever comes first in that list, or "nothing".
  std::string Between(Point from, Point to) const {
    const auto crosses = [&](const Polyline& line, bool is_ring) {
      for (size_t i = is_ring ? 0 : 1; i < line.size(); ++i) {
        if (Touch({from, to}, {line[(i + line.size() - 1) % line.size()], line[i]})) return true;
      }
      return false;
    };
    const auto enters = [&](const Polygon& polygon) {
      return crosses(polygon.outline, true) ||
             std::ranges::any_of(polygon.holes,
                                 [&](const Ring& hole) { return crosses(hole, true); });
    };
    if (std::ranges::any_of(level().floors, enters)) return "wall";
    constexpr std::array<size_t, 4> kRanks = {0, 2, 3, 1};
    size_t first = 5;
    for (const Barrier& barrier : level().barriers) {
      const auto* polygon = std::get_if<Polygon>(&barrier.shape);
      if (polygon != nullptr ? enters(*polygon)
                             : crosses(std::get<Polyline>(barrier.shape), false)) {
        first = std::min(
            first, barrier.switch_key.empty() ? kRanks[static_cast<size_t>(barrier.kind)] : 4);
      }
    }
    return std::array{"wall", "low_cover", "movement_only", "sight_only", "door", "nothing"}[first];
  }

  Role RoleOf(std::string_view name) const {
    const auto found = std::ranges::find(import_.parts, name, &Part::name);
    return found == import_.parts.end() ? Role::kNone : found->role;
  }

 private:
  Import import_;
  std::unique_ptr<const Level> level_;
};

inline auto IsAbout(double area) { return testing::DoubleNear(area, 0.02); }

}  // namespace skulk::meshes
