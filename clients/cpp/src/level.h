// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "line.h"
#include "skulk/v1/replay.pb.h"

namespace skulk::client {

// A match's level: its id, and its definition if the game gave that. Thread-safe.
class Level {
 public:
  explicit Level(std::string id) : id_(std::move(id)) {}
  explicit Level(v1::LevelDefinition definition);

  // Submits it unless the server is thought to have it. After that, it has an id.
  grpc::Status Provide(Line& line);
  // Notes that the server lacks it, and says whether Provide can mend that.
  bool NoteMissing();

  std::string id() const;
  void CopyTo(v1::Recording& recording) const;

 private:
  std::optional<v1::SubmitLevelRequest> submission_;
  mutable std::mutex mutex_;
  std::string id_;
  bool is_missing_ = false;
};

}  // namespace skulk::client
