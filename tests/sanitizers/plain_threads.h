// As much of TBB as Skulk uses, on threads whose starts and joins ThreadSanitizer can see. The
// preset `threads` builds with it. Neighbouring pieces of a loop go to different threads, for that
// is where a race is likeliest.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace tbb {

inline thread_local int concurrency = 3;

namespace this_task_arena {
inline int max_concurrency() { return concurrency; }
}  // namespace this_task_arena

class task_arena {
 public:
  explicit task_arena(int threads) : threads_(threads) {}

  template <typename Work>
  auto execute(Work work) const {
    const struct Restorer {
      int before;
      ~Restorer() { concurrency = before; }
    } restorer = {std::exchange(concurrency, threads_)};
    return work();
  }

 private:
  int threads_;
};

struct global_control {
  enum parameter { max_allowed_parallelism };
  global_control(parameter /*what*/, size_t /*most*/) {}
};

struct task_scheduler_observer {
  virtual ~task_scheduler_observer() = default;
  virtual void on_scheduler_entry(bool is_helper) = 0;
  void observe(bool /*is_on*/) {}
};

struct static_partitioner {};

template <typename Index>
struct blocked_range {
  blocked_range(Index first, Index last, Index grain = 1)
      : first(first), last(last), grain(grain) {}

  Index begin() const { return first; }
  Index end() const { return last; }
  Index size() const { return last - first; }

  Index first;
  Index last;
  Index grain;
};

template <typename Index, typename Body>
void parallel_for(Index first, Index last, Index step, const Body& body) {
  const auto lanes = static_cast<Index>(concurrency);
  const auto run = [&](Index lane) {
    task_arena(1).execute([&] {
      for (Index i = first + lane * step; i < last; i += lanes * step) body(i);
    });
  };
  std::vector<std::jthread> helpers;
  for (Index lane = 1; lane < lanes && first + lane * step < last; ++lane) {
    helpers.emplace_back(run, lane);
  }
  run(0);
}

template <typename Index, typename Body>
void parallel_for(Index first, Index last, const Body& body) {
  parallel_for(first, last, Index{1}, body);
}

template <typename Index, typename Body>
void parallel_for(blocked_range<Index> range, const Body& body, static_partitioner /*how*/ = {}) {
  parallel_for(range.first, range.last, range.grain, [&](Index first) {
    body(blocked_range<Index>(first, std::min(first + range.grain, range.last)));
  });
}

template <typename Value>
class enumerable_thread_specific {
 public:
  explicit enumerable_thread_specific(std::function<Value()> make) : make_(std::move(make)) {}

  Value& local() {
    const std::thread::id thread = std::this_thread::get_id();
    const std::scoped_lock lock(mutex_);
    if (!values_.contains(thread)) values_.emplace(thread, make_());
    return values_.at(thread);
  }

 private:
  std::function<Value()> make_;
  std::mutex mutex_;
  std::map<std::thread::id, Value> values_;
};

}  // namespace tbb
