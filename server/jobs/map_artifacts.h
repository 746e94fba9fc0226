// An analysis's maps in the store.
#pragma once

#include "core/questions/findings.h"
#include "server/jobs/analysis_job.h"

namespace skulk {

// Lists them in the summary too.
void PackMaps(const AnalysisPlan& plan, const AnalysisResult& result, const Findings& findings,
              v1::AnalysisResult& summary, JobOutput& output);

// Whether there is one for each strategy.
inline bool IsByStrategy(v1::MapKind map) {
  return map == v1::MAP_KIND_SURVIVAL || map == v1::MAP_KIND_SURVIVED_SHARE;
}

// Gives it a run at a time, with kNoValue where it says nothing. Either enum may be unspecified.
using MapVisitor =
    absl::FunctionRef<absl::Status(int64_t first_index, std::span<const float> values)>;
absl::Status ReadMap(const StoredAnalysis& analysis, v1::MapKind map, v1::Strategy strategy,
                     MapVisitor visit);
// One of those runs, each of which but the last has kPlacesPerPart places.
absl::StatusOr<CellMap> ReadMapPart(const StoredAnalysis& analysis, v1::MapKind map,
                                    v1::Strategy strategy, int64_t part);

}  // namespace skulk
