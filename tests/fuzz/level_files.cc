#include "tests/fuzz/level_files.h"

#include "core/formats/level_json.h"
#include "core/import/import.h"
#include "core/level/gaps.h"
#include "core/level/level.h"
#include "core/level/level_id.h"
#include "tests/fuzz/promises.h"

namespace skulk {
namespace {

std::string NextFile(std::string_view& bytes) {
  constexpr std::string_view kSeparator = "\n=== FILE\n";
  const std::string_view file = bytes.substr(0, bytes.find(kSeparator));
  bytes.remove_prefix(std::min(file.size() + kSeparator.size(), bytes.size()));
  return std::string(file);
}

Import Imported(std::string_view bytes, const ImportOptions& options) {
  const auto fetch = [&bytes](const std::string&) -> absl::StatusOr<std::string> {
    if (bytes.empty()) return absl::NotFoundError("");
    return NextFile(bytes);
  };
  Bundle bundle = Bundle::Of("level", NextFile(bytes), fetch).value();
  return ImportLevel(bundle, options);
}

}  // namespace

bool ExerciseImport(std::string_view bytes) {
  Import import = Imported(bytes, {});
  if (absl::IsFailedPrecondition(import.definition.status())) {
    import = Imported(bytes, {.selectors = {{Role::kWall, {"*"}}}});
  }
  for (const Part& part : import.parts) Require(IsUtf8(part.name + part.reason), "a part is UTF-8");
  if (!IsFine(import.definition.status())) return false;
  LevelDefinition& level = *import.definition;
  // Larger ones would take the time that the parsers should get.
  if (VertexCount(level) > 400) return true;
  const absl::StatusOr<LevelFile> again = ReadLevelJson(WriteLevelJson({"", level}));
  Require(again.ok() && LevelId(again->definition) == LevelId(level),
          "a converted level is the same", MessageOf(again.status()));
  IsFine(CloseGaps(level, BoundsOf(level).Diagonal() / 500).status());
  return IsFine(Level::Compile(level).status());
}

}  // namespace skulk
