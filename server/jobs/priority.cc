#include "server/jobs/priority.h"

#include <oneapi/tbb/task_scheduler_observer.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace skulk {
namespace {

// A thread that is only nice may finish its time slice, some milliseconds, while a tick waits.
void RunOnlyWhenIdle() {
  const sched_param none = {};
  sched_setscheduler(gettid(), SCHED_IDLE, &none);
}

class HelperLowerer final : public tbb::task_scheduler_observer {
 public:
  HelperLowerer() { observe(true); }
  ~HelperLowerer() override { observe(false); }

  void on_scheduler_entry(bool is_helper) override {
    thread_local bool is_lowered = false;
    if (is_helper && !std::exchange(is_lowered, true)) RunOnlyWhenIdle();
  }
};

}  // namespace

void LowerPriority(Priority priority) {
  thread_local HelperLowerer lowerer;
  if (priority == Priority::kJob) {
    RunOnlyWhenIdle();
  } else {
    setpriority(PRIO_PROCESS, gettid(), 5);
  }
}

}  // namespace skulk
