#include "core/geometry/triangulation.h"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Spatial_sort_traits_adapter_2.h>
#include <CGAL/Triangulation_face_base_with_info_2.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>
#include <CGAL/property_map.h>
#include <CGAL/spatial_sort.h>

#include <bit>

#include "core/base/status.h"

namespace skulk {
namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Cdt = CGAL::Constrained_Delaunay_triangulation_2<
    Kernel,
    CGAL::Triangulation_data_structure_2<
        CGAL::Triangulation_vertex_base_with_info_2<uint32_t, Kernel>,
        CGAL::Constrained_triangulation_face_base_2<
            Kernel, CGAL::Triangulation_face_base_with_info_2<uint32_t, Kernel>>>,
    CGAL::No_constraint_intersection_requiring_constructions_tag>;

class Builder {
 public:
  explicit Builder(std::span<const Stroke> strokes) : strokes_(strokes) {}

  absl::Status InsertVertices(const Box& bounds, const Context& context) {
    const double margin = std::max(bounds.Diagonal(), bounds.Magnitude() * 1e-6);
    const Box box = {bounds.min - Point{margin, margin}, bounds.max + Point{margin, margin}};
    for (const Point corner : CornersOf(box)) cdt_.insert({corner.x, corner.y});

    using End = std::pair<Kernel::Point_2, size_t>;
    std::vector<End> ends;
    for (size_t i = 0; i < strokes_.size(); ++i) {
      const auto& [from, to] = strokes_[i].segment;
      ends.emplace_back(Kernel::Point_2(from.x, from.y), 2 * i);
      if (!IsContinued(i)) ends.emplace_back(Kernel::Point_2(to.x, to.y), 2 * i + 1);
    }
    CGAL::spatial_sort(
        ends.begin(), ends.end(),
        CGAL::Spatial_sort_traits_adapter_2<Kernel, CGAL::First_of_pair_property_map<End>>());
    ends_.resize(2 * strokes_.size());
    Cdt::Face_handle hint;
    for (const auto& [point, index] : ends) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      const Cdt::Vertex_handle vertex = cdt_.insert(point, hint);
      ends_[index] = vertex;
      hint = vertex->face();
    }
    for (size_t i = 0; i < strokes_.size(); ++i) {
      if (IsContinued(i)) ends_[2 * i + 1] = ends_[2 * i + 2];
    }
    return absl::OkStatus();
  }

  // False if two strokes cross.
  absl::StatusOr<bool> InsertStrokes(const Context& context) {
    try {
      // In the order given, each of many parallel strokes would cross the edges of all the rest.
      for (size_t stride = std::bit_ceil(strokes_.size() + 1); stride > 1; stride /= 2) {
        for (size_t i = stride / 2 - 1; i < strokes_.size(); i += stride) {
          SKULK_RETURN_IF_ERROR(context.CheckCancelled());
          cdt_.insert_constraint(ends_[2 * i], ends_[2 * i + 1]);
        }
      }
    } catch (const Cdt::Intersection_of_constraints_exception&) {
      return false;
    }
    return true;
  }

  Triangulation Flatten() {
    Triangulation result{.mesh = FlattenMesh(), .edge_owners = {}};
    result.edge_owners.reserve(strokes_.size());
    for (size_t i = 0; i < strokes_.size(); ++i) {
      // A stroke is several edges where vertices lie on it.
      for (Cdt::Vertex_handle from = ends_[2 * i], to; from != ends_[2 * i + 1]; from = to) {
        Cdt::Face_handle face_on_right;
        int index = 0;
        cdt_.includes_edge(from, ends_[2 * i + 1], to, face_on_right, index);
        result.edge_owners.emplace_back(result.mesh.twins[HalfEdge(face_on_right, index)],
                                        strokes_[i].owner);
      }
    }
    return result;
  }

 private:
  bool IsContinued(size_t i) const {
    return i + 1 < strokes_.size() && strokes_[i].segment.to == strokes_[i + 1].segment.from;
  }

  // CGAL numbers a face's edge by the vertex opposite; a Mesh, by the vertex that it leaves.
  static uint32_t HalfEdge(Cdt::Face_handle face, int index) {
    return 3 * face->info() + Cdt::ccw(index);
  }

  Mesh FlattenMesh() {
    Mesh mesh;
    mesh.vertices.reserve(cdt_.number_of_vertices());
    for (const Cdt::Vertex_handle vertex : cdt_.finite_vertex_handles()) {
      vertex->info() = static_cast<uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back({vertex->point().x(), vertex->point().y()});
    }
    uint32_t count = 0;
    for (const Cdt::Face_handle face : cdt_.finite_face_handles()) face->info() = count++;
    mesh.origins.resize(3 * size_t{count});
    mesh.twins.resize(3 * size_t{count}, kNone);
    for (const Cdt::Face_handle face : cdt_.finite_face_handles()) {
      for (int index = 0; index < 3; ++index) {
        const uint32_t edge = HalfEdge(face, index);
        mesh.origins[edge] = face->vertex(Cdt::ccw(index))->info();
        if (!cdt_.is_infinite(face->neighbor(index))) {
          mesh.twins[edge] = HalfEdge(face->neighbor(index), cdt_.mirror_index(face, index));
        }
      }
    }
    return mesh;
  }

  std::span<const Stroke> strokes_;
  Cdt cdt_;
  std::vector<Cdt::Vertex_handle> ends_;  // Two for each stroke.
};

}  // namespace

absl::StatusOr<std::optional<Triangulation>> Triangulate(std::span<const Stroke> strokes,
                                                         const Box& bounds,
                                                         const Context& context) {
  Builder builder(strokes);
  SKULK_RETURN_IF_ERROR(builder.InsertVertices(bounds, context));
  SKULK_ASSIGN_OR_RETURN(const bool inserted, builder.InsertStrokes(context));
  if (!inserted) return std::nullopt;
  return builder.Flatten();
}

}  // namespace skulk
