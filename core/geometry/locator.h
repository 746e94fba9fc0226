#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/heap.h"
#include "core/geometry/mesh.h"

namespace skulk {

// Finds points in a mesh, exactly: a bucket grid names a triangle nearby, and a short walk ends the
// search. The mesh must outlive the locator and stay where it is.
class Locator {
 public:
  using Triangles = absl::InlinedVector<uint32_t, 8>;

  // `bounds` must lie strictly inside the mesh's box.
  Locator(const Mesh& mesh, const Box& bounds);

  struct Location {
    uint32_t triangle;
    bool is_interior;  // On none of the triangle's edges.
  };
  // A triangle that contains `point`, which must be within the bounds.
  Location Find(Point point) const { return Walk(buckets_[BucketOf(point)], point); }

  // Every triangle that contains `point`: one, two along an edge, or the fan around a vertex. None
  // outside the bounds.
  Triangles Touching(Point point) const;

  // The point nearest to `point` that an included triangle contains, if there is one.
  std::optional<Point> Nearest(Point point, TriangleFilter include) const;

  size_t Bytes() const { return HeapBytes(buckets_); }

 private:
  size_t BucketOf(Point point) const;
  Location Walk(uint32_t triangle, Point point) const;

  const Mesh& mesh_;
  Box bounds_;
  int columns_;
  int rows_;
  Point buckets_per_unit_;
  std::vector<uint32_t> buckets_;
};

}  // namespace skulk
