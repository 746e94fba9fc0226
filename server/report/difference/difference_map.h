// Where one analysis differs from another, drawn over the new level.
#pragma once

#include "server/report/difference/difference.h"
#include "server/report/sheet.h"

namespace skulk {

absl::StatusOr<std::string> DrawDifference(const SubjectPair& pair, const ImageStyle& style,
                                           const Context& context);

// An upper estimate of what that needs.
int64_t DifferenceMapBytes(const SubjectPair& pair, const ImageStyle& style);

}  // namespace skulk
