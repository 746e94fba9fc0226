#pragma once

#include <absl/status/status.h>

#include <span>

#include "server/store/sqlite.h"

namespace skulk {

// Script i takes a database from version i to version i + 1. Add to the list; never edit it.
std::span<const char* const> SqliteMigrations();

// Applies the scripts that the database lacks, all or none. A database that is newer, or another
// program's, is refused and left as it is.
absl::Status Migrate(sqlite::Database& database, std::span<const char* const> migrations);

}  // namespace skulk
