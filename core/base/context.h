#pragma once

#include <absl/status/status.h>

#include <functional>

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

}  // namespace skulk
