#include <malloc.h>

#include <latch>
#include <thread>

#include "server/levels/level_library.h"
#include "server/store/sqlite.h"
#include "tests/reference/random_levels.h"
#include "tests/support.h"

namespace skulk {
namespace {

using Compilation = absl::StatusOr<SharedLevel>;

class CacheTest : public testing::Test {
 protected:
  Compilation Compile() {
    ++compilations;
    return std::make_shared<const CompiledLevel>("", Compiled("POLYGON ((0 0, 1 0, 0 1))"));
  }

  SharedLevel Get(Cache& cache, const std::string& id) {
    return cache.Get<CompiledLevel>(id, [&] { return Compile(); }).value();
  }

  std::unique_ptr<Store> store = OpenSqliteStore(kInMemoryStore).value();
  Metrics metrics{*store};
  std::atomic<int> compilations = 0;
};

TEST_F(CacheTest, DropsTheLeastRecentlyUsed) {
  Cache tiny(1, metrics);
  const SharedLevel level = Get(tiny, "a");
  EXPECT_EQ(Get(tiny, "a"), level);

  Cache cache(2 * level->Bytes(), metrics);
  compilations = 0;
  for (const char* id : {"a", "b", "a", "c", "a"}) Get(cache, id);
  EXPECT_EQ(compilations, 3);
  Get(cache, "b");
  EXPECT_EQ(compilations, 4);
}

int64_t AllocatedBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<int64_t>(heap.uordblks + heap.hblkhd);
}

LevelDefinition HallOfDoors(int side) {
  LevelDefinition hall =
      Defined(fmt::format("POLYGON ((0 0, {0} 0, {0} {0}, 0 {0}))", 2 * side + 1));
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const Point corner = {2.0 * column + 1, 2.0 * row + 1};
      const Ring square = {corner, corner + Point{1, 0}, corner + Point{1, 1},
                           corner + Point{0, 1}};
      const std::string name = fmt::format("the door in row {} and column {}", row, column);
      hall.barriers.push_back({.shape = Polygon{square}, .switch_key = row == 0 ? name : ""});
      hall.regions[name] = {Polygon{square}};
    }
  }
  return hall;
}

TEST_F(CacheTest, CountsWhatItsLevelsHoldOnTheHeap) {
  if (AllocatedBytes() == 0) GTEST_SKIP() << "a sanitizer has replaced the allocator";
  const auto expect_counted = [&](int levels, const auto& define) {
    Cache cache(INT64_MAX, metrics);
    const auto add = [&](int seed) {
      const std::string id = fmt::format("{:064}", seed);
      const auto compile = [&]() -> Compilation {
        return std::make_shared<const CompiledLevel>(id, Level::Compile(define(seed)).value());
      };
      return cache.Get<CompiledLevel>(id, compile).value()->Bytes();
    };
    add(0);  // The first also pays for what libraries keep.
    const int64_t before = AllocatedBytes();
    int64_t counted = 0;
    for (int seed = 1; seed <= levels; ++seed) counted += add(seed);
    EXPECT_NEAR(static_cast<double>(AllocatedBytes() - before) / static_cast<double>(counted), 1,
                0.1)
        << levels << " levels";
  };
  expect_counted(1000, [](int) { return Defined("POLYGON ((0 0, 1 0, 0 1))"); });
  expect_counted(200, [](int seed) {
    return reference::LevelMaker(seed).Definition(reference::LevelMaker::Contents::kEveryKind);
  });
  expect_counted(5, [](int seed) { return HallOfDoors(25 + seed); });
}

TEST_F(CacheTest, CompilesOnceWhileOtherLevelsAreServed) {
  for (const bool is_first_cancelled : {false, true}) {
    Cache cache(INT64_MAX, metrics);
    compilations = 0;
    std::latch begun(1);
    std::latch may_end(1);
    std::vector<std::jthread> callers;
    callers.emplace_back([&] {
      const auto compile = [&]() -> Compilation {
        begun.count_down();
        may_end.wait();
        return is_first_cancelled ? absl::CancelledError("") : Compile();
      };
      EXPECT_EQ(cache.Get<CompiledLevel>("slow", compile).ok(), !is_first_cancelled);
    });
    begun.wait();
    for (int i = 0; i < 4; ++i) callers.emplace_back([&] { Get(cache, "slow"); });
    Get(cache, "other");
    may_end.count_down();
    callers.clear();
    EXPECT_EQ(compilations, 2);
  }
}

}  // namespace
}  // namespace skulk
