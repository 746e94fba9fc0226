#include "tests/fuzz/parsers.h"

#include "core/formats/example_file.h"
#include "core/formats/route_file.h"
#include "core/perception/network_bytes.h"
#include "server/access/tokens.h"
#include "server/json/codec.h"
#include "server/models/onnx_file.h"
#include "skulk/v1/analysis.pb.h"
#include "skulk/v1/replay.pb.h"
#include "tests/fuzz/level_files.h"
#include "tests/fuzz/match_token.h"
#include "tests/fuzz/promises.h"

namespace skulk {
namespace {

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

bool ExerciseOnnx(std::string_view bytes) {
  const absl::StatusOr<Network> network = ReadOnnx(bytes);
  if (!IsFine(network.status())) return false;
  for (const double rate : network->RatesOf(std::vector<Cues>{{0, 0, 1}, {1, 3.14, 0.5}})) {
    Require(rate >= 0 && rate <= 1, "a rate is from 0 to 1");
  }
  const absl::StatusOr<Network> again = ReadOnnx(WriteOnnx(*network));
  Require(again.ok() && ModelId(*again) == ModelId(*network), "an exported model is the same",
          MessageOf(again.status()));
  return true;
}

bool ExerciseTokensFile(std::string_view bytes) {
  const absl::StatusOr<std::vector<Grant>> grants = ReadGrants(bytes);
  if (!IsFine(grants.status())) return false;
  const std::string written = WriteGrants(*grants);
  const absl::StatusOr<std::vector<Grant>> again = ReadGrants(written);
  Require(again.ok() && WriteGrants(*again) == written, "a tokens file reads back the same",
          MessageOf(again.status()));
  return true;
}

}  // namespace

bool Exercise(std::string_view parser, std::string_view bytes) {
  if (parser == "route") return IsFine(ReadRouteFile(bytes).status());
  if (parser == "examples") return IsFine(ReadExampleFile(bytes).status());
  if (parser == "message_json") return ExerciseMessages(bytes);
  if (parser == "onnx") return ExerciseOnnx(bytes);
  if (parser == "tokens_file") return ExerciseTokensFile(bytes);
  if (parser == "match_token") return ExerciseMatchToken(bytes);
  return ExerciseImport(bytes);
}

}  // namespace skulk
