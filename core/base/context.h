#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <functional>
#include <utility>

namespace skulk {

// How long work reports its progress and learns that nobody wants it any more.
struct Context {
  // May be called from several threads at once.
  std::function<bool()> is_cancelled = [] { return false; };
  // Called with the share done, from 0 to 1, on the thread that began the work.
  std::function<void(double)> report_progress = [](double) {};

  absl::Status CheckCancelled() const {
    return is_cancelled() ? absl::CancelledError("cancelled") : absl::OkStatus();
  }
};

// Shares a context's progress out among parts of the work, in order.
class Stages {
 public:
  Stages(const Context& whole, int64_t count) : whole_(whole), count_(static_cast<double>(count)) {}

  Context Next(int64_t stages = 1) {
    const auto first = static_cast<double>(std::exchange(done_, done_ + stages));
    return {whole_.is_cancelled, [this, first, stages](double share) {
              whole_.report_progress((first + share * static_cast<double>(stages)) / count_);
            }};
  }

 private:
  const Context& whole_;
  double count_;
  int64_t done_ = 0;
};

}  // namespace skulk
