#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "server/store/store.h"

namespace skulk {

inline constexpr const char* kInMemoryStore = ":memory:";

// Creates or migrates the database. One process uses a file at a time, which is how a job found
// running at the start is known to have lost its server.
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::string& path);

}  // namespace skulk
