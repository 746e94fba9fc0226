// CGAL's triangular expansion with the exact kernel: the reference, and the benchmark's baseline.
#pragma once

#include <memory>

#include "core/level/scene.h"

namespace skulk::reference {

// It knows only polygons that are walls, and eyes that touch none.
class CgalVisibility {
 public:
  explicit CgalVisibility(const Scene& scene);
  ~CgalVisibility();

  // Only `compute_visibility`, with no face looked up. The two below ask about its result.
  void Compute(Point eye);
  // The same, without the antennae that rays between two corners leave.
  void ComputeRegularised(Point eye);

  double Area() const;
  // Exact; the boundary counts.
  bool Contains(Point point) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace skulk::reference
