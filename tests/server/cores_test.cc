#include "server/jobs/cores.h"

#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "server/jobs/random_id.h"

namespace skulk {
namespace {

// `groups` is /proc/self/cgroup, and the files are under /sys/fs/cgroup.
std::optional<double> QuotaWith(const std::string& groups,
                                const std::map<std::string, std::string>& files) {
  const std::filesystem::path root = testing::TempDir() + RandomId();
  const auto write = [&](const std::string& path, const std::string& text) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
  };
  write("proc/self/cgroup", groups);
  for (const auto& [path, text] : files) write("sys/fs/cgroup/" + path, text);
  const std::optional<double> quota = CpuQuota(root);
  std::filesystem::remove_all(root);
  return quota;
}

TEST(CpuQuota, IsTheTightestOfAGroupAndThoseAbove) {
  EXPECT_EQ(QuotaWith("0::/", {{"cpu.max", "150000 100000"}}), 1.5);
  EXPECT_EQ(QuotaWith("0::/pod/skulk", {{"pod/cpu.max", "200000 100000"},
                                        {"pod/skulk/cpu.max", "400000 100000"},
                                        {"other/cpu.max", "1000 100000"}}),
            2);
}

TEST(CpuQuota, IsReadFromVersion1WhereAContainersGroupIsTheTop) {
  EXPECT_EQ(QuotaWith("5:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n0::/",
                      {{"cpu,cpuacct/cpu.cfs_quota_us", "50000"},
                       {"cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
            0.5);
}

TEST(CpuQuota, IsNoneWithoutALimit) {
  EXPECT_FALSE(QuotaWith("", {}));
  EXPECT_FALSE(QuotaWith("0::/", {{"cpu.max", "max 100000"}}));
  EXPECT_FALSE(
      QuotaWith("1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}}));
}

}  // namespace
}  // namespace skulk
