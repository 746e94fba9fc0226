#include "core/hiding/table_shelf.h"

#include "core/base/status.h"

namespace skulk {

absl::StatusOr<const ValueTable*> TableShelf::Get(const TableKey& key) {
  auto found = entries_.find(key);
  if (found == entries_.end()) {
    int64_t bytes = 0;
    for (const auto& entry : entries_) bytes += entry.second.table->Bytes();
    if (std::ssize(entries_) == kMaxTablesInTick || bytes >= kMaxTableBytesInTick) {
      return TooLarge(
          "npcs: lookahead would need over {} tables, or over {} MiB of them; use fewer different "
          "speeds, radii and cones",
          kMaxTablesInTick, kMaxTableBytesInTick >> 20);
    }
    SKULK_ASSIGN_OR_RETURN(SharedTable table, source_(key));
    found = entries_.emplace(key, Entry{std::move(table)}).first;
  }
  found->second.is_used = true;
  return found->second.table.get();
}

void TableShelf::DropUnused(size_t most) {
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool was_used = std::exchange(entry->second.is_used, false);
    entry = !was_used && entries_.size() > most ? entries_.erase(entry) : std::next(entry);
  }
}

}  // namespace skulk
