// The verdicts of skulk check, in HTML. Both take VerdictData, of web/check/types.js.
#pragma once

#include "server/report/page/document.h"

namespace skulk::page {

// One page for a list of them. `error` is one that belongs to none, or empty.
std::string RenderCheckPage(const std::string& title, const std::string& error, Json verdicts);

// Shows one at the top of an analysis's report.
void AddVerdict(std::string& report, const Json& verdict);

}  // namespace skulk::page
