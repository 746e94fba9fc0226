// An analysis as one HTML page that needs no other file.
#pragma once

#include "server/jobs/subject.h"

namespace skulk {

// An empty title stands for the level's name.
absl::StatusOr<std::string> RenderPage(const Subject& subject, const std::string& title,
                                       const TableSource& tables, const Context& context);

// An upper estimate of what that needs.
int64_t PageBytes(const Subject& subject);

}  // namespace skulk
