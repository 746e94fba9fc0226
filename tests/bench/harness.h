// What the benchmark programs share.
#pragma once

#include <chrono>
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

#include "core/base/status.h"
#include "core/formats/level_file.h"
#include "core/level/level.h"

namespace skulk::bench {

inline std::string ReadAll(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

inline absl::StatusOr<std::unique_ptr<const Level>> LoadLevel(const std::string& path) {
  SKULK_ASSIGN_OR_RETURN(LevelFile file, ReadLevelFile(ReadAll(path)));
  return Level::Compile(std::move(file.definition));
}

template <typename Work>
double BestSeconds(int runs, Work work) {
  using Clock = std::chrono::steady_clock;
  double best = kInfinity;
  for (int run = 0; run < runs; ++run) {
    const Clock::time_point start = Clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
  }
  return best;
}

inline int Main(int argc, char** argv, absl::Status (*run)(std::span<const std::string>)) {
  const absl::Status status =
      CatchExceptions([&] { return run(std::vector<std::string>(argv + 1, argv + argc)); });
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}

}  // namespace skulk::bench
