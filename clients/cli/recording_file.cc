#include "clients/cli/recording_file.h"

#include "clients/cli/files.h"
#include "core/base/status.h"
#include "core/formats/strict_json.h"
#include "core/formats/text.h"
#include "server/json/codec.h"

namespace skulk::cli {
namespace {

constexpr uint32_t kRecordingVersion = 1;
constexpr int64_t kMostBytes = int64_t{1024} << 20;
constexpr size_t kBytesInBatch = size_t{1} << 20;

// The last character of the string or comment that begins at `at`, or else `at`.
size_t EndOfToken(std::string_view text, size_t at) {
  if (text[at] == '"') {
    for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
    return at;
  }
  if (text.substr(at, 2) == "//") return std::min(text.find('\n', at), text.size());
  if (text.substr(at, 2) == "/*") return std::min(text.find("*/", at + 2), text.size()) + 1;
  return at;
}

// Before the other keys, which a newer version may have changed.
absl::Status CheckVersion(const nlohmann::json& json) {
  if (!json.is_object() || !json.contains("version")) {
    return InvalidArgument("is not a recording, for it has no version; a client library saves one");
  }
  v1::Recording recording;
  SKULK_RETURN_IF_ERROR(ReadJson(nlohmann::json{{"version", json["version"]}}.dump(), &recording));
  if (recording.version() == kRecordingVersion) return absl::OkStatus();
  return InvalidArgument("version: it is {}, but this skulk reads {}{}", recording.version(),
                         kRecordingVersion,
                         recording.version() > kRecordingVersion ? "; use a newer one" : "");
}

}  // namespace

absl::StatusOr<RecordingFile> RecordingFile::Open(const std::string& path) {
  RecordingFile file;
  file.path_ = path;
  SKULK_ASSIGN_OR_RETURN(file.text_, ReadText(path, kMostBytes));
  SKULK_RETURN_IF_ERROR(Within(path + ": ", file.ReadHeading()));
  return file;
}

absl::Status RecordingFile::ReadHeading() {
  SKULK_ASSIGN_OR_RETURN(const nlohmann::json json, ParseStrictJson(FindTicks(), kMaxJsonValues));
  SKULK_RETURN_IF_ERROR(CheckVersion(json));
  SKULK_RETURN_IF_ERROR(ReadJson(json.dump(), &heading_));
  if (ticks_.empty()) {
    return InvalidArgument("ticks: there are none; save the recording once one has been answered");
  }
  heading_.clear_ticks();
  return absl::OkStatus();
}

std::string RecordingFile::FindTicks() {
  std::string rest;
  size_t copied = 0;
  size_t begin = 0;
  int64_t depth = 0;
  bool is_in_ticks = false;
  for (size_t at = 0; at < text_.size(); ++at) {
    const char letter = text_[at];
    if (letter == '"' || letter == '/') {
      if (letter == '"' && depth == 1) is_in_ticks = text_.compare(at, 7, R"("ticks")") == 0;
      at = EndOfToken(text_, at);
    } else if (letter == '{' || letter == '[') {
      if (++depth == 3) begin = at;
    } else if ((letter == '}' || letter == ']') && --depth == 2 && is_in_ticks &&
               text_[begin] == '{') {
      ticks_.push_back({begin, at + 1});
      rest.append(text_, copied, begin + 1 - copied);
      // So that an error still gives the right line.
      rest.append(std::ranges::count(TextOf(ticks_.back()), '\n'), '\n');
      copied = at;
    }
  }
  return rest.append(text_, copied);
}

absl::Status RecordingFile::ReadTick(size_t index, v1::RecordedTick& tick) const {
  const std::string_view text = TextOf(ticks_[index]);
  if (ReadJson(text, &tick).ok()) return absl::OkStatus();
  // The slow way takes comments.
  const absl::StatusOr<nlohmann::json> json = ParseStrictJson(text, kMaxJsonValues);
  const std::string field = fmt::format("{}: ticks[{}]: ", path_, index);
  if (json.ok()) return Within(field, ReadJson(json->dump(), &tick));
  // With as many lines before it as in the file, the error gives the right one.
  const std::string lines(LineAt(text_, ticks_[index].begin) - 1, '\n');
  return Within(field, ParseStrictJson(lines + std::string(text), kMaxJsonValues).status());
}

absl::Status RecordingFile::ReadTicks(
    absl::FunctionRef<absl::Status(v1::ReplayRequest&)> take) const {
  v1::ReplayRequest batch;
  size_t bytes = 0;
  for (size_t i = 0; i < ticks_.size(); ++i) {
    SKULK_RETURN_IF_ERROR(ReadTick(i, *batch.add_ticks()));
    bytes += TextOf(ticks_[i]).size();
    if (bytes < kBytesInBatch && i + 1 < ticks_.size()) continue;
    SKULK_RETURN_IF_ERROR(take(batch));
    batch.Clear();
    bytes = 0;
  }
  return absl::OkStatus();
}

}  // namespace skulk::cli
