#include "server/report/page/check_page.h"

namespace skulk::page {

// CMake writes it from web/.
FrontEnd CheckFrontEnd();

std::string RenderCheckPage(const std::string& title, const std::string& error, Json verdicts) {
  // CheckData in web/check/types.js.
  return Document().Finish(CheckFrontEnd(), title,
                           {{"error", error}, {"verdicts", std::move(verdicts)}});
}

void AddVerdict(std::string& report, const Json& verdict) {
  AddToPage(report, "verdict-data", verdict);
}

}  // namespace skulk::page
