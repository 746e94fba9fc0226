#pragma once

#include <atomic>

#include "core/base/limits.h"
#include "core/base/status.h"

namespace skulk::http {

// The memory that one request takes as it arrives, out of what all connections share.
class Allowance {
 public:
  explicit Allowance(std::atomic<int64_t>& shared) : shared_(shared) {}
  Allowance(const Allowance&) = delete;
  Allowance& operator=(const Allowance&) = delete;
  ~Allowance() { Release(); }

  // OUT_OF_RANGE stands for RESOURCE_EXHAUSTED here, so that HTTP can tell it from an overload.
  static absl::Status CheckSize(uint64_t bytes) {
    if (bytes <= kMaxRequestBytes) return absl::OkStatus();
    return Error(absl::StatusCode::kOutOfRange,
                 "the request is over {} MiB; upload it in chunks, over WebSocket",
                 kMaxRequestBytes >> 20);
  }

  absl::Status GrowTo(size_t bytes) {
    SKULK_RETURN_IF_ERROR(CheckSize(bytes));
    const int64_t more = static_cast<int64_t>(bytes) - kFreeBytes - taken_;
    if (more <= 0) return absl::OkStatus();
    taken_ += more;
    if (shared_.fetch_add(more) + more <= kSharedBytes) return absl::OkStatus();
    return TooLarge("the server has all the large requests that it can hold; try again later");
  }

  void Release() { shared_ -= std::exchange(taken_, 0); }

 private:
  // So that large requests cannot shut out ticks.
  static constexpr int64_t kFreeBytes = 256 << 10;
  static constexpr int64_t kSharedBytes = int64_t{512} << 20;

  std::atomic<int64_t>& shared_;
  int64_t taken_ = 0;
};

}  // namespace skulk::http
