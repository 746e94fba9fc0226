#include "core/navigation/straight_walk.h"

#include "core/geometry/predicates.h"

namespace skulk {

bool CanWalkStraight(const Scene& scene, uint32_t triangle, const Segment& line) {
  const Mesh& mesh = scene.level().mesh();
  const auto is_left = [&](Point point) { return Side(line, point) > 0; };
  // The line leaves a triangle by the edge that runs from its right to its left.
  uint32_t exit = 3 * triangle;
  while (is_left(mesh.From(exit)) || !is_left(mesh.To(exit))) {
    // It only touches the triangle, which happens where it starts on an edge.
    if (++exit == 3 * triangle + 3) return line.from == line.to;
  }
  while (Side(mesh.Edge(exit), line.to) < 0) {
    if (scene.StopsMovement(exit)) return false;
    const uint32_t next = Mesh::Next(mesh.twins[exit]);
    exit = is_left(mesh.To(next)) ? next : Mesh::Next(next);
  }
  return true;
}

}  // namespace skulk
