// SPDX-License-Identifier: Apache-2.0

#include "warmer.h"

#include <utility>

#include "failures.h"
#include "skulk/v1/match.grpc.pb.h"

namespace skulk::client {

void Warmer::Add(v1::WarmLevelRequest sample) {
  const std::scoped_lock lock(mutex_);
  samples_.push_back(std::move(sample));
  line_.Wake();
}

void Warmer::Run() {
  v1::WarmLevelRequest sample;
  while (line_.WaitUntil([&] { return Take(sample); })) {
    line_.ResetBackOff();
    while (!line_.is_closed() && !Warm(sample)) line_.BackOff();
  }
}

bool Warmer::Take(v1::WarmLevelRequest& sample) {
  const std::scoped_lock lock(mutex_);
  if (samples_.empty()) return false;
  sample = std::move(samples_.front());
  samples_.pop_front();
  return true;
}

bool Warmer::Warm(v1::WarmLevelRequest& sample) {
  grpc::Status status = level_.Provide(line_);
  if (status.ok()) {
    sample.set_level_id(level_.id());
    v1::WarmLevelResponse response;
    status = line_.Call(&v1::MatchService::Stub::AsyncWarmLevel, sample, response);
  }
  if (status.ok()) return true;
  const Failure failure = FailureOf(status);
  if (failure == Failure::kNoLevel && level_.NoteMissing()) return false;
  inbox_.Report(status);
  return failure == Failure::kRefused || failure == Failure::kNoLevel;
}

}  // namespace skulk::client
