#include "tests/reference/cgal_visibility.h"

#include <CGAL/Arr_segment_traits_2.h>
#include <CGAL/Arrangement_2.h>
#include <CGAL/Exact_predicates_exact_constructions_kernel.h>
#include <CGAL/Polygon_2_algorithms.h>
#include <CGAL/Triangular_expansion_visibility_2.h>

namespace skulk::reference {
namespace {

using Kernel = CGAL::Exact_predicates_exact_constructions_kernel;
using ExactArrangement = CGAL::Arrangement_2<CGAL::Arr_segment_traits_2<Kernel>>;

Kernel::Point_2 Exact(Point point) { return {point.x, point.y}; }

}  // namespace

struct CgalVisibility::State {
  std::vector<Kernel::Point_2> Outline() const {
    std::vector<Kernel::Point_2> points;
    auto edge = face->outer_ccb();
    do {
      points.push_back(edge->source()->point());
    } while (++edge != face->outer_ccb());
    return points;
  }

  ExactArrangement walls;
  CGAL::Triangular_expansion_visibility_2<ExactArrangement, CGAL::Tag_false> plain;
  CGAL::Triangular_expansion_visibility_2<ExactArrangement, CGAL::Tag_true> regularised;
  ExactArrangement result;
  ExactArrangement::Face_handle face;
};

CgalVisibility::CgalVisibility(const Scene& scene) : state_(std::make_unique<State>()) {
  std::vector<ExactArrangement::X_monotone_curve_2> walls;
  for (const Segment& wall : BoundaryOf(
           scene.level().mesh(), [&](uint32_t triangle) { return scene.IsOpen(triangle); })) {
    walls.emplace_back(Exact(wall.from), Exact(wall.to));
  }
  CGAL::insert_non_intersecting_curves(state_->walls, walls.begin(), walls.end());
  state_->plain.attach(state_->walls);
  state_->regularised.attach(state_->walls);
}

CgalVisibility::~CgalVisibility() = default;

// CGAL finds the eye in its own triangulation, so any face will do.
void CgalVisibility::Compute(Point eye) {
  state_->face =
      state_->plain.compute_visibility(Exact(eye), state_->walls.faces_begin(), state_->result);
}

void CgalVisibility::ComputeRegularised(Point eye) {
  state_->face = state_->regularised.compute_visibility(Exact(eye), state_->walls.faces_begin(),
                                                        state_->result);
}

double CgalVisibility::Area() const {
  Ring ring;
  for (const Kernel::Point_2& point : state_->Outline()) {
    ring.push_back({CGAL::to_double(point.exact().x()), CGAL::to_double(point.exact().y())});
  }
  return SignedArea(ring);
}

bool CgalVisibility::Contains(Point point) const {
  const std::vector<Kernel::Point_2> outline = state_->Outline();
  return CGAL::bounded_side_2(outline.begin(), outline.end(), Exact(point), Kernel()) !=
         CGAL::ON_UNBOUNDED_SIDE;
}

}  // namespace skulk::reference
