#include "core/formats/level_file.h"

#include "core/base/status.h"
#include "core/formats/moving_ai.h"
#include "core/formats/text.h"
#include "core/formats/wkt.h"

namespace skulk {

absl::StatusOr<LevelFile> ReadLevelFile(std::string_view bytes) {
  SKULK_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  if (LooksLikeJson(text)) return ReadLevelJson(text);
  const bool is_map = LooksLikeMovingAi(text);
  if (!is_map && !LooksLikeWkt(text)) {
    return InvalidArgument(
        "line 1: this is not a level that Skulk reads; give its JSON, a WKT POLYGON or a Moving AI "
        "map");
  }
  SKULK_ASSIGN_OR_RETURN(LevelDefinition level, is_map ? ReadMovingAi(text) : ReadWktLevel(text));
  return LevelFile{.definition = std::move(level)};
}

}  // namespace skulk
