// What changed from one analysis to another.
#pragma once

#include <absl/functional/function_ref.h>

#include "server/jobs/subject.h"
#include "server/report/difference/changed_places.h"
#include "server/report/difference/level_edits.h"

namespace skulk {

// Two analyses that can be compared cell by cell.
struct SubjectPair {
  // An error's message begins with the request's field at fault.
  static absl::StatusOr<SubjectPair> Open(Store& store, LevelLibrary& levels,
                                          const v1::CompareAnalysesRequest& request,
                                          const Context& context);

  Subject before;
  Subject after;
  v1::Strategy strategy;  // Both have it.
  Grid grid;              // The smallest window that holds both of theirs.
};

struct Difference {
  std::vector<LevelEdit> edits;
  ChangedPlaces places;
};

// `visit` is given each row of the pair's grid: the steps by which each cell's hider lasts longer,
// or kNoValue if it lasts as long. To last to the end is to last for the longer scenario.
absl::StatusOr<Difference> FindDifference(
    const SubjectPair& pair, const Context& context,
    absl::FunctionRef<void(int64_t first_index, std::span<const float> gains)> visit);

// An upper estimate of what that needs.
int64_t DifferenceBytes(const SubjectPair& pair);

v1::CompareAnalysesResponse Describe(const SubjectPair& pair, const Difference& difference);

}  // namespace skulk
