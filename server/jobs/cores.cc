#include "server/jobs/cores.h"

#include <absl/strings/str_split.h>
#include <tbb/info.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

namespace skulk {
namespace {

// For no limit, version 2 of control groups says "max", and version 1 says -1.
std::optional<double> QuotaOfGroup(const std::filesystem::path& folder) {
  double quota = 0;
  double period = 0;
  std::ifstream(folder / "cpu.max") >> quota >> period;
  std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
  std::ifstream(folder / "cpu.cfs_period_us") >> period;
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

std::optional<double> CpuQuota(const std::filesystem::path& root) {
  std::optional<double> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // A number, the controllers, which version 2 leaves empty, and the group's path.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() < 3) continue;
    // A container may see its own group as the top one, so those that are missing are passed over.
    std::filesystem::path folder = root / "sys/fs/cgroup" / fields[1];
    for (const absl::string_view name : absl::StrSplit(fields[2], '/')) {
      folder /= std::string(name);
      const std::optional<double> quota = QuotaOfGroup(folder);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
    }
  }
  return tightest;
}

int UsableCores() {
  const double allowed = tbb::info::default_concurrency();
  return static_cast<int>(std::min(allowed, std::ceil(CpuQuota().value_or(allowed))));
}

}  // namespace skulk
