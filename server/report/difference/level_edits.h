// What an author did to one level's definition to get another's.
#pragma once

#include <string>

#include "core/level/level.h"
#include "server/report/difference/edge_changes.h"
#include "skulk/v1/report.pb.h"

namespace skulk {

struct LevelEdit {
  v1::EditKind kind = v1::EDIT_KIND_CHANGED;
  std::string what;
  Box bounds;
  EdgeChanges edges;  // Empty if nothing moved, as when a route is reversed.
};

// The largest first.
absl::StatusOr<std::vector<LevelEdit>> FindLevelEdits(const Level& before, const Level& after,
                                                      const Context& context);

// An upper estimate of what that needs.
int64_t LevelEditBytes(const Level& before, const Level& after);

}  // namespace skulk
