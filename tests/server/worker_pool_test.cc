#include "server/jobs/worker_pool.h"

#include <sched.h>
#include <unistd.h>

#include <future>
#include <latch>
#include <set>

#include "server/store/schema.h"
#include "server/store/sqlite.h"
#include "tests/support.h"

namespace skulk {
namespace {

using namespace std::chrono_literals;

// SQLite, with a way to act as soon as a transaction has committed.
class WatchedDatabase final : public sql::Database {
 public:
  WatchedDatabase() { EXPECT_TRUE(Migrate(*sqlite_, Migrations()).ok()); }

  absl::Status Transact(absl::FunctionRef<absl::Status()> work) override {
    absl::Status status = sqlite_->Transact(work);
    if (after_commit) after_commit();
    return status;
  }

  bool IsShared() const override { return false; }
  absl::StatusOr<int64_t> Run(const std::string& sql, const sql::Values& values,
                              sql::RowVisitor visit) override {
    return sqlite_->Run(sql, values, visit);
  }
  absl::Status RunScript(const std::string& sql) override { return sqlite_->RunScript(sql); }
  absl::Status Lock(const std::string& name) override { return sqlite_->Lock(name); }
  absl::StatusOr<int64_t> ReadVersion() override { return sqlite_->ReadVersion(); }
  absl::Status WriteVersion(int64_t version) override { return sqlite_->WriteVersion(version); }
  void Listen(std::function<void()> /*on_change*/) override {}

  std::function<void()> after_commit;

 private:
  std::unique_ptr<sql::Database> sqlite_ = OpenSqlite(kInMemoryStore).value();
};

TEST(WorkerPool, HearsOfACancellationThatComesAsItClaimsTheJob) {
  auto owned = std::make_unique<WatchedDatabase>();
  WatchedDatabase& database = *owned;
  Store store(std::move(owned));
  ASSERT_TRUE(store.AddLevel({"level"}, "", "").ok());
  ASSERT_TRUE(store.AddJob({"a", "level", "test"}, "").ok());
  Metrics metrics(store);
  std::promise<bool> was_cancelled;
  WorkerPool pool(store, metrics, {1, 100, {"test"}}, [&](const JobRecord&, const Context& run) {
    was_cancelled.set_value(run.is_cancelled());
    return absl::CancelledError();
  });
  database.after_commit = [&] {
    if (store.GetJob("a")->state != JobState::kRunning) return;
    EXPECT_TRUE(store.CancelJob("a").value());
    pool.Interrupt("a");
  };
  std::future<bool> answer = was_cancelled.get_future();
  ASSERT_TRUE(pool.Start().ok());
  EXPECT_TRUE(answer.get());
}

// Each job runs until the test lets it finish, or the pool interrupts it.
class WorkerPoolTest : public testing::Test {
 protected:
  WorkerPoolTest() { EXPECT_TRUE(store->AddLevel({"level"}, "", "").ok()); }

  void Queue(const std::string& id, int64_t memory_bytes) {
    ASSERT_TRUE(store->AddJob({id, "level", "test", {}, memory_bytes}, "").ok());
    pool.Notify();
  }

  void Release(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    released_.insert(id);
  }

  JobState StateOf(const std::string& id) const { return store->GetJob(id).value().state; }

  bool Reaches(const std::string& id, JobState state) {
    for (int tries = 0; tries < 1000 && StateOf(id) != state; ++tries)
      pool.AwaitChange(pool.Version(), 10ms);
    return StateOf(id) == state;
  }

  // Long enough for a free worker to have taken it.
  bool KeepsWaiting(const std::string& id) const {
    std::this_thread::sleep_for(50ms);
    return StateOf(id) == JobState::kQueued;
  }

 private:
  absl::StatusOr<JobOutput> Run(const JobRecord& job, const Context& context) {
    if (job.id == "cut off" && job.attempts == 1) return absl::UnavailableError("store: gone");
    if (job.id == "crowded" && job.attempts == 1) return TooLarge("no room; try again later");
    if (job.id == "greedy") throw std::bad_alloc();
    for (;; std::this_thread::sleep_for(1ms)) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      const std::scoped_lock lock(mutex_);
      if (released_.contains(job.id))
        return JobOutput{std::to_string(sched_getscheduler(gettid()))};
    }
  }

  std::mutex mutex_;
  std::set<std::string> released_;

 public:
  std::unique_ptr<Store> store = OpenSqliteStore(kInMemoryStore).value();
  Metrics metrics{*store};
  std::atomic<int> policy_of_loader = -1;
  WorkerPool pool{
      *store, metrics, {3, 100, {"test"}}, [this](const JobRecord& job, const Context& context) {
        policy_of_loader = sched_getscheduler(gettid());
        return [this, &job, &context] { return Run(job, context); };
      }};
};

TEST_F(WorkerPoolTest, AdmitsJobsInOrderAsTheirMemoryFits) {
  ASSERT_TRUE(pool.Start().ok());
  Queue("a", 60);
  Queue("b", 60);
  Queue("c", 10);
  ASSERT_TRUE(Reaches("a", JobState::kRunning));
  EXPECT_TRUE(KeepsWaiting("b"));
  EXPECT_TRUE(KeepsWaiting("c"));
  Release("a");
  EXPECT_TRUE(Reaches("b", JobState::kRunning));
  EXPECT_TRUE(Reaches("c", JobState::kRunning));
  EXPECT_EQ(std::stoi(store->GetJob("a")->summary), SCHED_IDLE);
  EXPECT_EQ(policy_of_loader, sched_getscheduler(gettid()));
}

TEST_F(WorkerPoolTest, AJobThatSawACrashRunsAlone) {
  for (const char* id : {"killer", "bystander"}) {
    Queue(id, 1);
    ASSERT_TRUE(store->ClaimJob({{"test"}}, -absl::Seconds(1)).ok());
  }
  ASSERT_TRUE(pool.Start().ok());
  ASSERT_TRUE(Reaches("killer", JobState::kRunning));
  EXPECT_TRUE(KeepsWaiting("bystander"));
  Release("killer");
  EXPECT_TRUE(Reaches("bystander", JobState::kRunning));
}

TEST_F(WorkerPoolTest, StoppingQueuesJobsAgainWithoutBlame) {
  ASSERT_TRUE(pool.Start().ok());
  Queue("a", 1);
  ASSERT_TRUE(Reaches("a", JobState::kRunning));
  pool.Stop();
  EXPECT_EQ(StateOf("a"), JobState::kQueued);
  EXPECT_EQ(store->GetJob("a")->crashes, 0);
}

TEST_F(WorkerPoolTest, RunningOutOfMemoryFailsOnlyThatJob) {
  ASSERT_TRUE(pool.Start().ok());
  Queue("greedy", 100);
  Queue("next", 100);
  ASSERT_TRUE(Reaches("greedy", JobState::kFailed));
  EXPECT_THAT(store->GetJob("greedy")->failure, IsTooLarge("memory"));
  EXPECT_TRUE(Reaches("next", JobState::kRunning));
}

TEST_F(WorkerPoolTest, AJobThatLostTheStoreOrFoundNoRoomIsTriedAgainWithoutBlame) {
  ASSERT_TRUE(pool.Start().ok());
  for (const char* id : {"cut off", "crowded"}) {
    Release(id);
    Queue(id, 1);
    ASSERT_TRUE(Reaches(id, JobState::kSucceeded));
    EXPECT_EQ(store->GetJob(id)->crashes, 0);
  }
}

TEST_F(WorkerPoolTest, PassingWorkWaitsForMemoryUntilItIsCancelled) {
  ASSERT_TRUE(pool.Start().ok());
  Queue("a", 60);
  ASSERT_TRUE(Reaches("a", JobState::kRunning));
  const auto work = [](const Context&) { return absl::NotFoundError("it ran"); };
  EXPECT_TRUE(absl::IsNotFound(pool.RunNow("path", 40, {}, work)));
  int polls = 0;
  EXPECT_TRUE(absl::IsCancelled(pool.RunNow("path", 41, {[&] { return ++polls > 2; }}, work)));
}

TEST_F(WorkerPoolTest, QueuedJobsLeaveTheMemoryThatPassingWorkWaitsFor) {
  ASSERT_TRUE(pool.Start().ok());
  Queue("a", 40);
  Queue("b", 40);
  Queue("next", 40);
  ASSERT_TRUE(Reaches("b", JobState::kRunning));
  int polls = 0;
  const auto end_one_then_the_other = [&] {
    if (++polls == 1) Release("a");
    if (polls == 8) Release("b");
    return polls > 200;
  };
  const auto work = [&](const Context&) {
    EXPECT_EQ(StateOf("next"), JobState::kQueued);
    return absl::OkStatus();
  };
  EXPECT_TRUE(pool.RunNow("path", 70, {end_one_then_the_other}, work).ok());
  EXPECT_TRUE(Reaches("next", JobState::kRunning));
}

TEST_F(WorkerPoolTest, PassingWorkThatWaitsOnlyForItsTurnHoldsUpNoJob) {
  ASSERT_TRUE(pool.Start().ok());
  std::latch begun(3);
  std::latch may_end(1);
  const auto hold_a_turn = [&](const Context&) {
    begun.count_down();
    may_end.wait();
    return absl::OkStatus();
  };
  std::array<std::jthread, 3> holders;
  for (std::jthread& holder : holders) {
    holder = std::jthread([&] { EXPECT_TRUE(pool.RunNow("path", 1, {}, hold_a_turn).ok()); });
  }
  begun.wait();
  std::atomic<int> polls = 0;
  const std::jthread waiter([&] {
    const auto work = [](const Context&) { return absl::OkStatus(); };
    EXPECT_TRUE(pool.RunNow("path", 90, {[&] { return ++polls < 0; }}, work).ok());
  });
  while (polls == 0) std::this_thread::yield();
  Release("a");
  Queue("a", 50);
  EXPECT_TRUE(Reaches("a", JobState::kSucceeded));
  may_end.count_down();
}

}  // namespace
}  // namespace skulk
