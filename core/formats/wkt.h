// Well-known text. Errors begin with the line at fault.
#pragma once

#include <absl/status/statusor.h>

#include <string_view>

#include "core/level/definition.h"

namespace skulk {

bool LooksLikeWkt(std::string_view text);

// A polygon's first ring is floor and each further ring a wall; a line is a zero-width wall.
absl::StatusOr<LevelDefinition> ReadWktLevel(std::string_view text);

// Polygons, with their holes.
absl::StatusOr<std::vector<Polygon>> ReadWktRegion(std::string_view text);

// One LINESTRING, or points.
absl::StatusOr<Polyline> ReadWktRoute(std::string_view text);

}  // namespace skulk
