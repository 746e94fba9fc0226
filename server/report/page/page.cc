#include "server/report/page/page.h"

namespace skulk {

absl::StatusOr<std::string> RenderPage(const Subject& /*subject*/, const std::string& /*title*/,
                                       const TableSource& /*tables*/, const Context& /*context*/) {
  return absl::UnimplementedError("this server renders no page");
}

int64_t PageBytes(const Subject& /*subject*/) { return 0; }

}  // namespace skulk
