// A picture of a level alone, with its coordinates, its named features and its gaps.
#pragma once

#include "core/level/level.h"
#include "server/report/sheet.h"

namespace skulk {

using NamedRoutes = std::vector<std::pair<std::string, Polyline>>;

// `other_routes` are drawn beside the level's own. None may be empty.
absl::StatusOr<std::string> DrawLevel(const Level& level, const std::string& title,
                                      const NamedRoutes& other_routes, const ImageStyle& style,
                                      const Context& context);

// An upper estimate of what that needs beside the level.
int64_t LevelSheetBytes(const ImageStyle& style);

}  // namespace skulk
