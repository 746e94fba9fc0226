#include "core/geometry/arrangement.h"

#include <numeric>
#include <optional>

#include "core/base/status.h"
#include "core/geometry/triangulation.h"

namespace skulk {
namespace {

// Sorts `values` by their keys, and returns where each key's group begins.
std::vector<uint32_t> GroupByKey(std::span<const std::pair<uint32_t, uint32_t>> entries,
                                 uint32_t key_count, std::vector<uint32_t>& values) {
  std::vector<uint32_t> starts(key_count + 1);
  for (const auto& [key, value] : entries) ++starts[key];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  values.resize(entries.size());
  for (const auto& [key, value] : entries) values[--starts[key]] = value;
  return starts;
}

}  // namespace

absl::StatusOr<Arrangement> Arrange(std::vector<Stroke> strokes, int64_t max_crossings,
                                    const Context& context) {
  Arrangement arrangement;
  for (const Stroke& stroke : strokes) {
    arrangement.bounds.Add(stroke.segment.from);
    arrangement.bounds.Add(stroke.segment.to);
  }
  // Most levels have no crossing, and the triangulation finds that out for nothing.
  SKULK_ASSIGN_OR_RETURN(auto triangulation, Triangulate(strokes, arrangement.bounds, context));
  if (!triangulation) {
    SKULK_ASSIGN_OR_RETURN(arrangement.crossings,
                           SplitAtCrossings(strokes, max_crossings, context));
    SKULK_ASSIGN_OR_RETURN(triangulation, Triangulate(strokes, arrangement.bounds, context));
    if (!triangulation) return absl::InternalError("edges still cross after they were split");
  }
  arrangement.mesh = std::move(triangulation->mesh);
  arrangement.owners_from =
      GroupByKey(triangulation->edge_owners, arrangement.mesh.EdgeCount(), arrangement.owners);
  return arrangement;
}

std::vector<uint32_t> LabelFaces(const Arrangement& arrangement,
                                 absl::FunctionRef<void(uint32_t, int)> wind,
                                 absl::FunctionRef<uint32_t(uint32_t)> label) {
  const Mesh& mesh = arrangement.mesh;
  const auto is_stroked = [&](uint32_t edge) {
    return mesh.twins[edge] != kNone && !(arrangement.OwnersAlong(edge).empty() &&
                                          arrangement.OwnersAlong(mesh.twins[edge]).empty());
  };
  const Components faces = FindComponents(
      mesh, [](uint32_t) { return true; }, [&](uint32_t edge) { return !is_stroked(edge); });

  std::vector<std::pair<uint32_t, uint32_t>> face_exits;
  uint32_t outside = 0;
  for (uint32_t edge = 0; edge < mesh.EdgeCount(); ++edge) {
    if (is_stroked(edge)) face_exits.emplace_back(faces.of_triangle[Mesh::TriangleOf(edge)], edge);
    if (mesh.twins[edge] == kNone) outside = Mesh::TriangleOf(edge);
  }
  std::vector<uint32_t> exits;
  const std::vector<uint32_t> exits_from = GroupByKey(face_exits, faces.count, exits);

  // A ring has its inside on the left of its strokes, as a triangle has of its half-edges.
  const auto leave_by = [&](uint32_t edge) {
    for (const uint32_t owner : arrangement.OwnersAlong(edge)) wind(owner, -1);
    for (const uint32_t owner : arrangement.OwnersAlong(mesh.twins[edge])) wind(owner, +1);
  };
  struct Visit {
    uint32_t face;
    uint32_t next_exit;
    uint32_t way_back;
  };
  std::vector<Visit> path;
  std::vector<std::optional<uint32_t>> labels(faces.count);
  const auto enter = [&](uint32_t triangle, uint32_t way_back) {
    const uint32_t face = faces.of_triangle[triangle];
    labels[face] = label(triangle);
    path.push_back({face, exits_from[face], way_back});
  };
  for (enter(outside, kNone); !path.empty();) {
    Visit& visit = path.back();
    if (visit.next_exit == exits_from[visit.face + 1]) {
      if (visit.way_back != kNone) leave_by(visit.way_back);
      path.pop_back();
    } else if (const uint32_t exit = exits[visit.next_exit++];
               !labels[faces.of_triangle[mesh.Beyond(exit)]]) {
      leave_by(exit);
      enter(mesh.Beyond(exit), mesh.twins[exit]);
    }
  }

  std::vector<uint32_t> of_triangle = faces.of_triangle;
  for (uint32_t& value : of_triangle) value = labels[value].value_or(kNone);
  return of_triangle;
}

}  // namespace skulk
