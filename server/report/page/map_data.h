#pragma once

#include "server/jobs/subject.h"
#include "server/report/page/document.h"

namespace skulk::page {

// Every map of the analysis, as a list of MapData in web/report/types.js.
absl::StatusOr<Json> EmbedMaps(const Subject& subject, Document& document, const Context& context);

}  // namespace skulk::page
