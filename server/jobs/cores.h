// How much of the machine this process may use.
#pragma once

#include <filesystem>
#include <optional>

namespace skulk {

// The tightest CPU quota of its control group and those above, in cores. Nothing if there is none.
// `root` is the folder that holds proc and sys.
std::optional<double> CpuQuota(const std::filesystem::path& root = "/");

// Those that its affinity mask allows, or its quota rounded up if that is less.
int UsableCores();

}  // namespace skulk
