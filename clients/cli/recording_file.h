// A Recording in Protobuf's JSON, which may be too large to parse at once.
#pragma once

#include "clients/cli/client.h"

namespace skulk::cli {

// An error's message begins with the path.
class RecordingFile {
 public:
  // Reads all but the ticks. One with none, or of another version, is an error.
  static absl::StatusOr<RecordingFile> Open(const std::string& path);

  // Without its ticks.
  const v1::Recording& heading() const { return heading_; }
  size_t tick_count() const { return ticks_.size(); }

  // Gives the ticks in order, a few hundred kilobytes at a time.
  absl::Status ReadTicks(absl::FunctionRef<absl::Status(v1::ReplayRequest&)> take) const;

 private:
  struct Extent {
    size_t begin;
    size_t end;
  };

  absl::Status ReadHeading();
  // Returns the text with each tick's braces emptied.
  std::string FindTicks();
  absl::Status ReadTick(size_t index, v1::RecordedTick& tick) const;
  std::string_view TextOf(Extent tick) const {
    return std::string_view(text_).substr(tick.begin, tick.end - tick.begin);
  }

  std::string path_;
  std::string text_;
  std::vector<Extent> ticks_;
  v1::Recording heading_;
};

}  // namespace skulk::cli
