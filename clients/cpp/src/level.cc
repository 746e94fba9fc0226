// SPDX-License-Identifier: Apache-2.0

#include "level.h"

#include <utility>

#include "skulk/v1/level.grpc.pb.h"

namespace skulk::client {

Level::Level(v1::LevelDefinition definition) : is_missing_(true) {
  *submission_.emplace().mutable_definition() = std::move(definition);
}

grpc::Status Level::Provide(Line& line) {
  std::unique_lock lock(mutex_);
  if (!submission_ || !is_missing_) return grpc::Status::OK;
  lock.unlock();
  v1::SubmitLevelResponse response;
  grpc::Status status =
      line.Call(&v1::LevelService::Stub::AsyncSubmitLevel, *submission_, response);
  if (!status.ok()) return status;
  lock.lock();
  id_ = response.level().id();
  is_missing_ = false;
  return grpc::Status::OK;
}

bool Level::NoteMissing() {
  const std::scoped_lock lock(mutex_);
  is_missing_ = true;
  return submission_.has_value();
}

std::string Level::id() const {
  const std::scoped_lock lock(mutex_);
  return id_;
}

void Level::CopyTo(v1::Recording& recording) const {
  recording.set_level_id(id());
  if (submission_) *recording.mutable_definition() = submission_->definition();
}

}  // namespace skulk::client
