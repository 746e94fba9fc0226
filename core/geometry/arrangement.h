// Overlaying rings and polylines in one triangulation that remembers which edge came from which.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/context.h"
#include "core/geometry/mesh.h"
#include "core/geometry/noding.h"

namespace skulk {

struct Arrangement {
  Mesh mesh;  // Of a box that reaches well past `bounds` on every side.
  Box bounds;
  std::vector<Crossing> crossings;
  std::vector<uint32_t> owners;       // Grouped by half-edge.
  std::vector<uint32_t> owners_from;  // Per half-edge, where its group begins; then the end.

  // The owners of the strokes that run along a half-edge, in its direction.
  std::span<const uint32_t> OwnersAlong(uint32_t edge) const {
    return std::span(owners).subspan(owners_from[edge], owners_from[edge + 1] - owners_from[edge]);
  }
};

// There must be at least one stroke, and each must have some length.
absl::StatusOr<Arrangement> Arrange(std::vector<Stroke> strokes, int64_t max_crossings,
                                    const Context& context);

// Walks the faces between strokes, starting outside them all, and labels each face's triangles.
// `wind` hears of every change in an owner's winding number, so that `label`, given one triangle of
// a face, can tell what covers it.
std::vector<uint32_t> LabelFaces(const Arrangement& arrangement,
                                 absl::FunctionRef<void(uint32_t owner, int change)> wind,
                                 absl::FunctionRef<uint32_t(uint32_t triangle)> label);

}  // namespace skulk
