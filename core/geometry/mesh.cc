#include "core/geometry/mesh.h"

#include "core/base/heap.h"
#include "core/geometry/predicates.h"
#include "core/geometry/rings.h"

namespace skulk {

double Mesh::Area(uint32_t triangle) const {
  return Cross(Edge(3 * triangle).Direction(), Edge(3 * triangle + 1).Direction()) / 2;
}

Point Mesh::Centroid(uint32_t triangle) const {
  return (From(3 * triangle) + From(3 * triangle + 1) + From(3 * triangle + 2)) / 3;
}

bool Mesh::Contains(uint32_t triangle, Point point) const {
  for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
    if (Side(Edge(edge), point) < 0) return false;
  }
  return true;
}

Point Mesh::NearestPointIn(uint32_t triangle, Point point) const {
  if (Contains(triangle, point)) return point;
  Point nearest = From(3 * triangle);
  for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
    const Point candidate = NearestPoint(Edge(edge), point);
    if (SquaredLength(candidate - point) < SquaredLength(nearest - point)) nearest = candidate;
  }
  return nearest;
}

size_t Mesh::Bytes() const { return HeapBytes(vertices) + HeapBytes(origins) + HeapBytes(twins); }

Components FindComponents(const Mesh& mesh, TriangleFilter include,
                          absl::FunctionRef<bool(uint32_t)> joins) {
  Components components{.of_triangle = std::vector<uint32_t>(mesh.TriangleCount(), kNone)};
  std::vector<uint32_t> pending;
  const auto visit = [&](uint32_t triangle) {
    components.of_triangle[triangle] = components.count;
    pending.push_back(triangle);
  };
  const auto is_new = [&](uint32_t triangle) {
    return components.of_triangle[triangle] == kNone && include(triangle);
  };
  for (uint32_t seed = 0; seed < mesh.TriangleCount(); ++seed) {
    if (!is_new(seed)) continue;
    for (visit(seed); !pending.empty();) {
      const uint32_t triangle = pending.back();
      pending.pop_back();
      for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
        if (mesh.twins[edge] != kNone && is_new(mesh.Beyond(edge)) && joins(edge)) {
          visit(mesh.Beyond(edge));
        }
      }
    }
    ++components.count;
  }
  return components;
}

namespace {

bool IsBoundary(const Mesh& mesh, TriangleFilter include, uint32_t edge) {
  return include(Mesh::TriangleOf(edge)) &&
         (mesh.twins[edge] == kNone || !include(mesh.Beyond(edge)));
}

// The boundary edge after `edge` on the same polygon. Where the polygon touches itself, taking the
// first one on the outer side keeps each ring simple.
uint32_t NextOnRing(const Mesh& mesh, const Components& polygons, uint32_t edge) {
  const uint32_t polygon = polygons.of_triangle[Mesh::TriangleOf(edge)];
  uint32_t leaving = mesh.twins[edge];
  while (polygons.of_triangle[Mesh::TriangleOf(leaving)] != polygon) {
    leaving = mesh.twins[Mesh::Previous(leaving)];
  }
  return leaving;
}

}  // namespace

std::vector<Segment> BoundaryOf(const Mesh& mesh, TriangleFilter include) {
  std::vector<Segment> boundary;
  for (uint32_t edge = 0; edge < mesh.EdgeCount(); ++edge) {
    if (IsBoundary(mesh, include, edge)) boundary.push_back(mesh.Edge(edge));
  }
  return boundary;
}

std::vector<Polygon> PolygonsOf(const Mesh& mesh, TriangleFilter include) {
  const Components components = FindComponents(mesh, include, [](uint32_t) { return true; });
  std::vector<Polygon> polygons(components.count);
  std::vector<bool> traced(mesh.EdgeCount());
  for (uint32_t first = 0; first < mesh.EdgeCount(); ++first) {
    if (traced[first] || !IsBoundary(mesh, include, first)) continue;
    Ring ring;
    for (uint32_t edge = first; !traced[edge]; edge = NextOnRing(mesh, components, edge)) {
      traced[edge] = true;
      ring.push_back(mesh.From(edge));
    }
    // From its least point, which is a corner, the ring's own turn tells outline from hole.
    std::ranges::rotate(ring, std::ranges::min_element(ring));
    const bool is_outline = Side({ring.back(), ring[0]}, ring[1]) > 0;
    Polygon& polygon = polygons[components.of_triangle[Mesh::TriangleOf(first)]];
    (is_outline ? polygon.outline : polygon.holes.emplace_back()) = SimplifyRing(ring);
  }
  return polygons;
}

}  // namespace skulk
