// Routes, as WKT or CSV. Errors begin with the line at fault.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/geometry/shapes.h"

namespace skulk {

struct RouteFile {
  Polyline points;
  std::vector<double> headings;  // One for each point, if the file has that column.
  std::vector<std::string> unused_columns;
};

absl::StatusOr<RouteFile> ReadRouteFile(std::string_view bytes);

}  // namespace skulk
