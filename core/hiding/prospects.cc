#include "core/hiding/prospects.h"

#include <map>

#include "core/base/status.h"

namespace skulk {

absl::StatusOr<std::vector<Prospect>> Forecaster::Against(std::span<const Observer> observers,
                                                          const Scene& scene,
                                                          const Context& context) {
  std::map<TableKey, size_t> indices;
  std::vector<Prospect> prospects;
  for (const Observer& observer : observers) {
    const TableKey key = TableKeyFor(hider_speed_, radius_, stance_, observer);
    // Past so many kinds of observer, the rest are taken to be like the first.
    if (!indices.contains(key) && prospects.size() < kMostTables) {
      SKULK_ASSIGN_OR_RETURN(const auto table, TableFor(key, context));
      indices[key] = prospects.size();
      prospects.push_back({table, std::vector<float>(table->hider_nodes().nodes().size(), 1)});
    }
    Prospect& prospect = prospects[indices[key]];
    // Observers are taken to choose their ways independently.
    std::ranges::transform(prospect.values, prospect.table->ValuesAgainst(observer, scene),
                           prospect.values.begin(), std::multiplies());
  }
  return prospects;
}

absl::StatusOr<std::shared_ptr<const ValueTable>> Forecaster::TableFor(const TableKey& key,
                                                                       const Context& context) {
  const auto known =
      std::ranges::find_if(tables_, [&](const auto& entry) { return entry.first == key; });
  if (known != tables_.end()) {
    std::rotate(known, known + 1, tables_.end());
  } else {
    if (tables_.size() == kMostTables) tables_.pop_front();
    SKULK_ASSIGN_OR_RETURN(ValueTable table, ValueTable::Build(map_, key, context));
    tables_.emplace_back(key, std::make_shared<const ValueTable>(std::move(table)));
  }
  return tables_.back().second;
}

}  // namespace skulk
