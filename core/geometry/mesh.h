#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <vector>

#include "core/geometry/shapes.h"

namespace skulk {

inline constexpr uint32_t kNone = UINT32_MAX;

// A triangulation of a box, as arrays. Triangle t owns the half-edges 3t, 3t + 1 and 3t + 2, and
// lies on their left.
struct Mesh {
  std::vector<Point> vertices;
  std::vector<uint32_t> origins;  // Per half-edge, the vertex that it leaves.
  std::vector<uint32_t> twins;    // Per half-edge, its opposite; kNone on the box's outline.

  static uint32_t TriangleOf(uint32_t edge) { return edge / 3; }
  static uint32_t Next(uint32_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
  static uint32_t Previous(uint32_t edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }

  uint32_t EdgeCount() const { return static_cast<uint32_t>(origins.size()); }
  uint32_t TriangleCount() const { return EdgeCount() / 3; }
  Point From(uint32_t edge) const { return vertices[origins[edge]]; }
  Point To(uint32_t edge) const { return From(Next(edge)); }
  Segment Edge(uint32_t edge) const { return {From(edge), To(edge)}; }
  // The triangle on the right of a half-edge that has a twin.
  uint32_t Beyond(uint32_t edge) const { return TriangleOf(twins[edge]); }

  double Area(uint32_t triangle) const;
  Point Centroid(uint32_t triangle) const;
  // Exact; the outline counts.
  bool Contains(uint32_t triangle, Point point) const;
  Point NearestPointIn(uint32_t triangle, Point point) const;
  size_t Bytes() const;
};

using TriangleFilter = absl::FunctionRef<bool(uint32_t triangle)>;

// The triangles that a walk can join.
struct Components {
  std::vector<uint32_t> of_triangle;  // kNone for a triangle left out.
  uint32_t count = 0;
};

// Groups the included triangles. `joins` is asked about half-edges between two of them.
Components FindComponents(const Mesh& mesh, TriangleFilter include,
                          absl::FunctionRef<bool(uint32_t edge)> joins);

// The edges between included triangles and the others, with the included on their left.
std::vector<Segment> BoundaryOf(const Mesh& mesh, TriangleFilter include);

// The included triangles, none of them at the box's outline, as polygons with holes. No ring
// touches itself or has a collinear point; outlines turn left and holes right.
std::vector<Polygon> PolygonsOf(const Mesh& mesh, TriangleFilter include);

}  // namespace skulk
