#include "core/geometry/convex_hull.h"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/ch_graham_andrew.h>

namespace skulk {

Ring ConvexHull(std::span<const Point> points) {
  std::vector<CGAL::Epick::Point_2> given;
  given.reserve(points.size());
  for (const auto [x, y] : points) given.emplace_back(x, y);
  std::vector<CGAL::Epick::Point_2> corners;
  CGAL::ch_graham_andrew(given.begin(), given.end(), std::back_inserter(corners));
  Ring hull;
  for (const auto& corner : corners) hull.push_back({corner.x(), corner.y()});
  return hull;
}

}  // namespace skulk
