// What the tests of SVG, Universal VTT and GeoJSON ask of an import.
#pragma once

#include "tests/core/import/importing.h"

namespace skulk::plans {

MATCHER_P(IsNear, point, "") { return Distance(arg, point) < 1e-6; }

inline std::vector<std::string> NamesOfParts(const Import& import) {
  std::vector<std::string> names;
  names.reserve(import.parts.size());
  for (const Part& part : import.parts) names.push_back(part.kind + ":" + part.name);
  return names;
}

// As the level starts.
inline SwitchStates SwitchesOf(const Import& import) {
  SwitchStates states;
  for (const Barrier& barrier : import.definition.value().barriers) {
    if (!barrier.switch_key.empty()) states[barrier.switch_key] = !barrier.starts_off;
  }
  return states;
}

// Whether one can walk between the points.
inline bool Joins(const Scene& scene, Point from, Point to) {
  const Mesh& mesh = scene.level().mesh();
  const FloorParts parts = scene.FindParts();
  const auto part_at = [&](Point point) {
    for (uint32_t triangle = 0; triangle < mesh.TriangleCount(); ++triangle) {
      if (mesh.Contains(triangle, point)) return parts.of_triangle[triangle];
    }
    return kNone;
  };
  EXPECT_NE(part_at(from), kNone);
  EXPECT_NE(part_at(to), kNone);
  return part_at(from) == part_at(to);
}

// Whether doors, and nothing else, keep the points apart.
inline bool OnlyDoorsPart(const Import& import, Point from, Point to) {
  const auto level = Compiled(import);
  return !Joins(Scene(*level), from, to) && Joins(Scene::WithSwitchesOff(*level), from, to);
}

}  // namespace skulk::plans
