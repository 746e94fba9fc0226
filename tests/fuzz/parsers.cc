#include "tests/fuzz/parsers.h"

#include <cstdlib>
#include <iostream>

#include "core/base/status.h"
#include "core/formats/example_file.h"
#include "core/formats/level_json.h"
#include "core/formats/route_file.h"
#include "core/formats/text.h"
#include "core/import/import.h"
#include "core/level/gaps.h"
#include "core/level/level.h"
#include "core/level/level_id.h"
#include "server/json/codec.h"
#include "skulk/v1/analysis.pb.h"
#include "skulk/v1/replay.pb.h"

namespace skulk {
namespace {

void Require(bool holds, std::string_view promise, std::string_view detail = {}) {
  if (holds) return;
  std::cerr << "broken: " << promise << ": " << detail << '\n';
  std::abort();
}

bool IsFine(const absl::Status& status) {
  const std::string message = MessageOf(status);
  Require(!absl::IsInternal(status), "no library throws", message);
  Require(IsUtf8(message), "an error is UTF-8", message);
  return status.ok();
}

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

template <typename Message>
bool ExerciseMessage(std::string_view bytes) {
  Message message;
  if (!IsFine(ReadJson(bytes, &message))) return false;
  std::string written;
  AppendJson(message, &written);
  Require(IsUtf8(written) && written.find('\n') == std::string::npos, "JSON is a line of UTF-8");
  const absl::Status status = ReadJson(written, &message);
  std::string again;
  AppendJson(message, &again);
  Require(status.ok() && again == written, "a message reads back the same", MessageOf(status));
  return true;
}

// Between them, these have every type of field that the API does.
bool ExerciseMessages(std::string_view bytes) {
  return ExerciseMessage<v1::Recording>(bytes) || ExerciseMessage<v1::Analysis>(bytes) ||
         ExerciseMessage<v1::ReadMapResponse>(bytes);
}

}  // namespace

bool Exercise(std::string_view parser, std::string_view bytes) {
  if (parser == "route") return IsFine(ReadRouteFile(bytes).status());
  if (parser == "examples") return IsFine(ReadExampleFile(bytes).status());
  if (parser == "message_json") return ExerciseMessages(bytes);
  return ExerciseImport(bytes);
}

}  // namespace skulk
