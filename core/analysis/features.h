// Points and regions that a request gives outright, or by their names in the level.
#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "core/level/scene.h"

namespace skulk {

using GivenPoint = std::variant<std::monostate, Point, std::string>;
using GivenRegion = std::variant<std::monostate, std::vector<Polygon>, std::string>;

// In both, an error's message begins with `field`, or with `field`_name for a name.

// Nothing if none is given.
absl::StatusOr<std::optional<Point>> FindStandingPoint(const std::string& field,
                                                       const GivenPoint& given, const Scene& scene);

// As a floor of its own; null if none is given.
absl::StatusOr<std::shared_ptr<const Level>> CompileRegion(const std::string& field,
                                                           const GivenRegion& given,
                                                           const Level& level,
                                                           const Budgets& budgets,
                                                           const Context& context);

}  // namespace skulk
