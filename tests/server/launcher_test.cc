#include "server/jobs/launcher.h"

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <future>
#include <memory>

#include "server/jobs/priority.h"

namespace skulk {
namespace {

TEST(Launcher, WorkDoesNotInheritAJobsPriority) {
  Launcher launcher;
  const auto policy = std::make_shared<std::promise<int>>();
  std::future<int> told = policy->get_future();
  std::thread([&] {
    LowerPriority(Priority::kJob);
    EXPECT_EQ(sched_getscheduler(gettid()), SCHED_IDLE);
    launcher.Launch([policy] { policy->set_value(sched_getscheduler(gettid())); });
  }).join();
  EXPECT_EQ(told.get(), sched_getscheduler(gettid()));
}

}  // namespace
}  // namespace skulk
