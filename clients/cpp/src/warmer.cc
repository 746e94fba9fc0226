// SPDX-License-Identifier: Apache-2.0

#include "warmer.h"

#include <utility>

#include "failures.h"
#include "skulk/v1/match.grpc.pb.h"

namespace skulk::client {

std::shared_future<WarmOutcome> Warmer::Add(v1::WarmLevelRequest sample) {
  const std::scoped_lock lock(mutex_);
  orders_.push_back({std::move(sample), {}});
  line_.Wake();
  return orders_.back().outcome.get_future();
}

void Warmer::Run() {
  Order order;
  // Those that wait when the line is closed are given an outcome too.
  while (line_.WaitUntil([&] { return Take(order); }) || Take(order)) {
    order.outcome.set_value(KeepTrying(order.sample));
  }
}

bool Warmer::Take(Order& order) {
  const std::scoped_lock lock(mutex_);
  if (orders_.empty()) return false;
  order = std::move(orders_.front());
  orders_.pop_front();
  return true;
}

WarmOutcome Warmer::KeepTrying(v1::WarmLevelRequest& sample) {
  for (line_.ResetBackOff(); !line_.is_closed(); line_.BackOff()) {
    WarmOutcome outcome;
    outcome.error = Try(sample, outcome.answer);
    if (outcome.error.ok()) return outcome;
    const bool lacks_level = FailureOf(outcome.error) == Failure::kNoLevel;
    if (MayPass(outcome.error) || (lacks_level && level_.NoteMissing())) continue;
    inbox_.Report(outcome.error);
    return outcome;
  }
  return {{}, {grpc::CANCELLED, "the match is closed"}};
}

grpc::Status Warmer::Try(v1::WarmLevelRequest& sample, v1::WarmLevelResponse& answer) {
  if (grpc::Status status = level_.Provide(line_); !status.ok()) return status;
  sample.set_level_id(level_.id());
  return line_.Call(&v1::MatchService::Stub::AsyncWarmLevel, sample, answer);
}

}  // namespace skulk::client
