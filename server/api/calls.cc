#include "server/api/calls.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <google/protobuf/util/time_util.h>

#include "core/base/limits.h"

namespace skulk {
namespace {

constexpr const char* kTokenPrefix = "before:";

}  // namespace

Context ContextOf(grpc::ServerContext* call) {
  // Asking gRPC polls its sockets, which costs more than most of the work between two questions.
  static constexpr std::chrono::milliseconds kInterval(10);
  struct Poll {
    std::atomic<std::chrono::steady_clock::time_point> next =
        std::chrono::steady_clock::now() + kInterval;
    std::atomic<bool> cancelled = false;
  };
  return {.is_cancelled = [call, poll = std::make_shared<Poll>()] {
    if (const auto now = std::chrono::steady_clock::now(); now >= poll->next.load()) {
      poll->next = now + kInterval;
      if (call->IsCancelled()) poll->cancelled = true;
    }
    return poll->cancelled.load();
  }};
}

absl::StatusOr<Labels> CheckedLabels(
    const google::protobuf::Map<std::string, std::string>& labels) {
  if (std::ssize(labels) > kMaxLabels) {
    return TooLarge("labels: got {}; the limit is {}", labels.size(), kMaxLabels);
  }
  for (const auto& [key, value] : labels) {
    if (key.empty()) return InvalidArgument("labels: a key is empty; give it a name");
    SKULK_RETURN_IF_ERROR(CheckLength("labels", key));
    SKULK_RETURN_IF_ERROR(CheckLength("labels", value));
  }
  return Labels(labels.begin(), labels.end());
}

void ToProto(absl::Time time, google::protobuf::Timestamp* out) {
  *out = google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(absl::ToUnixMicros(time));
}

absl::StatusOr<Page> PageOf(int page_size, const std::string& page_token) {
  constexpr int kUsual = 50;
  constexpr int kLargest = 100;
  if (page_size < 0) return InvalidArgument("page_size: got {}; give zero or more", page_size);
  Page page{.size = 1 + (page_size == 0 ? kUsual : std::min(page_size, kLargest))};
  if (page_token.empty()) return page;
  std::string token;
  if (!absl::WebSafeBase64Unescape(page_token, &token) || !token.starts_with(kTokenPrefix) ||
      !absl::SimpleAtoi(absl::StripPrefix(token, kTokenPrefix), &page.before_sequence)) {
    return InvalidArgument("page_token: {} is not one; give a reply's next_page_token",
                           Quoted(page_token));
  }
  return page;
}

std::string PageTokenBefore(int64_t sequence) {
  return absl::WebSafeBase64Escape(kTokenPrefix + std::to_string(sequence));
}

}  // namespace skulk
