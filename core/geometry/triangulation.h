// CGAL's constrained Delaunay triangulation, flattened into a Mesh.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/base/context.h"
#include "core/geometry/mesh.h"
#include "core/geometry/noding.h"

namespace skulk {

struct Triangulation {
  Mesh mesh;
  // Each half-edge that a stroke runs along, with the stroke's owner.
  std::vector<std::pair<uint32_t, uint32_t>> edge_owners;
};

// Triangulates a box well past `bounds`, keeping every stroke as edges. Strokes may touch and
// overlap; if two cross there is no result.
absl::StatusOr<std::optional<Triangulation>> Triangulate(std::span<const Stroke> strokes,
                                                         const Box& bounds, const Context& context);

}  // namespace skulk
