#include "core/import/plans/svg/gzip.h"

#include "core/base/status.h"

namespace skulk::svg {

std::string GzipHead(std::string_view bytes) {
  std::string head;
  Inflate(bytes, [&](std::string_view chunk) {
    head = chunk;
    return absl::CancelledError();
  }).IgnoreError();
  return head;
}

absl::StatusOr<std::string> Gunzip(std::string_view bytes, ImportJob& job) {
  // Measured first, so that a bomb takes no memory.
  size_t size = 0;
  SKULK_RETURN_IF_ERROR(Inflate(bytes, [&](std::string_view chunk) {
    size += chunk.size();
    return job.Expand(std::ssize(chunk));
  }));
  std::string text;
  text.reserve(size);
  SKULK_RETURN_IF_ERROR(Inflate(bytes, [&](std::string_view chunk) {
    text += chunk;
    return absl::OkStatus();
  }));
  return text;
}

}  // namespace skulk::svg
