#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <memory>

#include "core/hiding/value_table.h"

namespace skulk {

using SharedTable = std::shared_ptr<const ValueTable>;
// Gives one level's tables, and may take seconds over it.
using TableSource = std::function<absl::StatusOr<SharedTable>(const TableKey&)>;

// Holds on to the tables that one piece of work uses, so that it asks its source for each once.
class TableShelf {
 public:
  explicit TableShelf(TableSource source) : source_(std::move(source)) {}

  // The table stays until it is dropped.
  absl::StatusOr<const ValueTable*> Get(const TableKey& key);
  // Drops those that were not asked for since the last call, if there are over `most`.
  void DropUnused(size_t most);

 private:
  struct Entry {
    SharedTable table;
    bool is_used;
  };

  TableSource source_;
  std::map<TableKey, Entry> entries_;
};

}  // namespace skulk
