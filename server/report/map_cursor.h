// Reading several maps side by side, with only a part of each in memory.
#pragma once

#include <span>

#include "core/base/status.h"
#include "core/grid/cell_map.h"
#include "server/jobs/analysis_job.h"

namespace skulk {

// It is quick if it only goes forwards. It must not outlive the analysis.
class MapCursor {
 public:
  MapCursor(const StoredAnalysis& analysis, v1::MapKind map, v1::Strategy strategy)
      : analysis_(&analysis), map_(map), strategy_(strategy) {}

  // An upper estimate of what one holds.
  static int64_t Bytes();

  // Of a place in the analysis's grid.
  absl::StatusOr<float> At(int64_t index, const Context& context) {
    if (index < first_index_ || index >= first_index_ + std::ssize(part_)) {
      SKULK_RETURN_IF_ERROR(LoadPartWith(index, context));
    }
    return part_[index - first_index_];
  }

 private:
  absl::Status LoadPartWith(int64_t index, const Context& context);

  const StoredAnalysis* analysis_;
  v1::MapKind map_;
  v1::Strategy strategy_;
  int64_t first_index_ = 0;
  CellMap part_;
};

}  // namespace skulk
