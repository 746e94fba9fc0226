#pragma once

#include "server/jobs/subject.h"
#include "server/report/page/document.h"
#include "server/report/page/frames.h"
#include "server/report/page/lattice.h"

namespace skulk::page {

// A sample of the hiders of each strategy and crowd, as TroupeData by the name of its enum's value.
// The strategies share their starts.
absl::StatusOr<Json> EmbedHiders(const Subject& subject, const Frames& frames,
                                 const Lattice& lattice, const TableSource& tables,
                                 Document& document, const Context& context);

// An upper estimate of what finding their paths needs.
int64_t HiderBytes(const AnalysisPlan& plan);

}  // namespace skulk::page
