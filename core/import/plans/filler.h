// The areas that several rings enclose together.
#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <vector>

#include "core/base/context.h"
#include "core/base/limits.h"
#include "core/geometry/shapes.h"

namespace skulk::plans {

enum class FillRule { kNonZero, kEvenOdd };

// The outline, turning left, and then the holes, turning right: the inside is left of every edge.
std::vector<Ring> RingsOf(const Polygon& polygon);

// All its calls share one budget of crossings. Coordinates must be finite.
class Filler {
 public:
  explicit Filler(const Context& context) : context_(context) {}

  // What `rings` fill by the rule, less what `cuts` fill by the non-zero rule.
  absl::StatusOr<std::vector<Polygon>> Fill(std::span<const Ring> rings, FillRule rule,
                                            std::span<const Ring> cuts = {});

 private:
  const Context& context_;
  int64_t crossings_left_ = Budgets().crossings;
};

}  // namespace skulk::plans
