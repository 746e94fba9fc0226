#pragma once

#include <map>

#include "core/base/status.h"
#include "core/hiding/table_shelf.h"

namespace skulk::reference {

// Builds each table when it is first asked for, and keeps them all. The map must outlive it.
inline TableSource KeptTables(const SightMap& map) {
  return [&map, kept = std::make_shared<std::map<TableKey, SharedTable>>()](
             const TableKey& key) -> absl::StatusOr<SharedTable> {
    SharedTable& table = (*kept)[key];
    if (!table) {
      SKULK_ASSIGN_OR_RETURN(ValueTable built, ValueTable::Build(map, key, {}));
      table = std::make_shared<const ValueTable>(std::move(built));
    }
    return table;
  };
}

}  // namespace skulk::reference
