// What the value tables make of one step's observers.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "core/hiding/value_table.h"

namespace skulk {

// The value of each of a table's hider nodes against the observers who share that table.
struct Prospect {
  std::shared_ptr<const ValueTable> table;
  std::vector<float> values;
};

// Builds tables as they are needed, and keeps the latest few. For one thread, though it uses
// others.
class Forecaster {
 public:
  static constexpr size_t kMostTables = 4;
  // With the one being built, which takes over twice its size.
  static constexpr int64_t kMostBytes = (kMostTables + 2) * ValueTable::kMostBytes;

  Forecaster(const SightMap& map, double hider_speed, double radius, Stance stance)
      : map_(map), hider_speed_(hider_speed), radius_(radius), stance_(stance) {}

  absl::StatusOr<std::vector<Prospect>> Against(std::span<const Observer> observers,
                                                const Scene& scene, const Context& context);

 private:
  absl::StatusOr<std::shared_ptr<const ValueTable>> TableFor(const TableKey& key,
                                                             const Context& context);

  const SightMap& map_;
  double hider_speed_;
  double radius_;
  Stance stance_;
  std::deque<std::pair<TableKey, std::shared_ptr<const ValueTable>>>
      tables_;  // The latest is last.
};

}  // namespace skulk
