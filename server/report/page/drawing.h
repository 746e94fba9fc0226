#pragma once

#include <span>
#include <vector>

#include "core/sight/view.h"
#include "server/report/page/document.h"
#include "server/report/page/lattice.h"

namespace skulk::page {

// Lines and rings on the lattice, each in a numbered group. What lies far outside the level is cut
// off. web/kit/drawing.js reads it back.
class Drawing {
 public:
  explicit Drawing(const Lattice& lattice) : lattice_(lattice) {}

  void AddLine(int group, std::span<const Point> points);
  void AddRing(int group, std::span<const Point> points);
  // Wound so that the non-zero rule fills a group's polygons as their union.
  void AddPolygon(int group, const Polygon& polygon);
  // Its arcs may stray by that share of their radius.
  void AddView(int group, const View& view, double arc_tolerance);
  // Puts all of another drawing into one group.
  void AddAll(int group, const Drawing& other);

  int64_t PointCount() const;

  // Drops ever larger details until at most so many points are left. Returns whether it had to.
  bool Simplify(int64_t most_points);

  Json Embed(Document& document) const;

 private:
  struct Figure {
    int group;
    bool is_ring;
    Polyline points;
  };

  void Keep(Figure figure);

  Lattice lattice_;
  std::vector<Figure> figures_;
};

}  // namespace skulk::page
