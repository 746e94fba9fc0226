#include "server/matches/tick_queue.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

namespace skulk {
namespace {

v1::TickRequest TickNumbered(uint64_t number) {
  v1::TickRequest request;
  request.set_tick(number);
  request.set_token("token");
  request.add_events()->set_key(std::to_string(number));
  return request;
}

// What is answered of ticks that all arrive before any is taken.
std::vector<TickQueue::Waiting> AnsweredOfBurst(uint64_t ticks, absl::Status ending) {
  TickQueue queue;
  for (uint64_t number = 1; number <= ticks; ++number) EXPECT_TRUE(queue.Add(TickNumbered(number)));
  queue.Close(std::move(ending));
  std::vector<TickQueue::Waiting> answered;
  while (auto waiting = queue.Take(Match::Clock::time_point::max())) answered.push_back(*waiting);
  return answered;
}

TEST(TickQueue, AnswersTheFirstTickAndTheNewest) {
  const std::vector<TickQueue::Waiting> answered = AnsweredOfBurst(4, absl::OkStatus());
  ASSERT_EQ(answered.size(), 2);
  EXPECT_EQ(answered[0].request.SerializeAsString(), TickNumbered(1).SerializeAsString());
  EXPECT_EQ(answered[0].skipped, 0);

  EXPECT_EQ(answered[1].request.tick(), 4);
  EXPECT_EQ(answered[1].request.token(), "");
  EXPECT_EQ(answered[1].skipped, 2);
  std::vector<std::string> keys;
  for (const v1::SwitchEvent& event : answered[1].request.events()) keys.push_back(event.key());
  EXPECT_THAT(keys, testing::ElementsAre("2", "3", "4"));
}

TEST(TickQueue, AnErrorDropsAllThatWait) {
  EXPECT_EQ(AnsweredOfBurst(1, absl::OkStatus()).size(), 1);
  EXPECT_TRUE(AnsweredOfBurst(1, absl::UnavailableError("stopping")).empty());
  EXPECT_TRUE(AnsweredOfBurst(4, absl::UnavailableError("stopping")).empty());
}

}  // namespace
}  // namespace skulk
