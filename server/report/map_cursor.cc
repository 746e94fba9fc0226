#include "server/report/map_cursor.h"

#include "server/jobs/map_artifacts.h"
#include "server/jobs/planes.h"

namespace skulk {

int64_t MapCursor::Bytes() { return int64_t{4 * sizeof(float)} * kPlacesPerPart; }

absl::Status MapCursor::LoadPartWith(int64_t index, const Context& context) {
  SKULK_ASSIGN_OR_RETURN(part_, ReadMapPart(*analysis_, map_, strategy_, index / kPlacesPerPart));
  first_index_ = index - index % kPlacesPerPart;
  return context.CheckCancelled();
}

}  // namespace skulk
