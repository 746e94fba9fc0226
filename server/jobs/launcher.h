#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace skulk {

// Starts detached threads at the priority of the thread that made it. One started by the caller
// would inherit the caller's, and could not raise it without privilege.
class Launcher {
 public:
  Launcher();

  // Any thread may call it. The work must have ended before the launcher is destroyed.
  void Launch(std::function<void()> work);

 private:
  void StartThreads(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::function<void()>> unstarted_;
  std::jthread thread_;
};

}  // namespace skulk
