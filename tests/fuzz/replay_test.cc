// What the fuzzers begin from, without libFuzzer.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/base/dice.h"
#include "tests/fuzz/parsers.h"

namespace skulk {
namespace {

struct Input {
  std::string parser;
  std::string name;
  std::string bytes;
};

std::vector<Input> InputsIn(const std::string& folder) {
  std::vector<Input> inputs;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SKULK_FUZZ_FOLDER "/" + folder)) {
    if (!entry.is_regular_file()) continue;
    std::ostringstream bytes;
    bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    inputs.push_back({entry.path().parent_path().filename(), entry.path().filename(), bytes.str()});
  }
  return inputs;
}

TEST(Fuzzing, EachSeedIsReadAndItsDamagedCopiesBreakNoPromise) {
  int refused = 0;
  for (const auto& [parser, name, bytes] : InputsIn("seeds")) {
    ASSERT_TRUE(Exercise(parser, bytes)) << name;
    Dice dice(bytes.size());
    for (int copy = 0; copy < 100; ++copy) {
      std::string damaged = copy % 4 == 0 ? bytes.substr(0, 1 + dice.Below(bytes.size())) : bytes;
      damaged[dice.Below(damaged.size())] = bytes[dice.Below(bytes.size())];
      if (!Exercise(parser, damaged)) ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(Fuzzing, WhatOnceBrokeAPromiseIsRefused) {
  const std::vector<Input> inputs = InputsIn("faults");
  ASSERT_FALSE(inputs.empty());
  for (const auto& [parser, name, bytes] : inputs) EXPECT_FALSE(Exercise(parser, bytes)) << name;
}

}  // namespace
}  // namespace skulk
