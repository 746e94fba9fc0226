#include "server/jobs/launcher.h"

namespace skulk {

Launcher::Launcher() : thread_([this](const std::stop_token& stop) { StartThreads(stop); }) {}

void Launcher::Launch(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  unstarted_.push_back(std::move(work));
  changed_.notify_one();
}

void Launcher::StartThreads(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !unstarted_.empty(); })) {
    try {
      std::thread(unstarted_.front()).detach();
      unstarted_.pop_front();
    } catch (const std::exception&) {
      // The system has no thread or memory to spare for now.
      changed_.wait_for(lock, std::chrono::milliseconds(100));
    }
  }
}

}  // namespace skulk
