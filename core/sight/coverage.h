// What a group of observers sees together, and the shadows that they leave, as polygons.
#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <vector>

#include "core/base/context.h"
#include "core/sight/observer.h"
#include "core/sight/viewer.h"

namespace skulk {

struct CoverageOptions {
  bool with_shadows = false;
  // How far a chord may stray from a range's arc, as a share of the range.
  double arc_tolerance = 1e-3;
};

struct Coverage {
  double area = 0;  // With true circles, whatever the tolerance.
  std::vector<Polygon> seen;
  std::vector<Polygon> shadows;  // The rest of the floor outside the walls.
};

absl::StatusOr<Coverage> FindCoverage(Viewer& viewer, std::span<const Observer> observers,
                                      const CoverageOptions& options, const Context& context = {});

}  // namespace skulk
