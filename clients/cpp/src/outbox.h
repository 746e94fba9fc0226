// SPDX-License-Identifier: Apache-2.0

#pragma once

#include <grpcpp/support/status.h>

#include <cstdint>
#include <mutex>
#include <optional>

#include "skulk/v1/match.pb.h"

namespace skulk::client {

// The tick that is to be sent next, with all that earlier ones left unsaid. Thread-safe.
class Outbox {
 public:
  // Supersedes the one that waits, and returns its number.
  uint64_t Add(v1::TickRequest request);
  bool IsDue();
  std::optional<v1::TickRequest> Take();

  // For one that was taken: it waits again, or is superseded.
  void PutBack(v1::TickRequest request);
  // For one that was taken: only its events and evidence go on, unless the refusal names them.
  void Salvage(v1::TickRequest request, const grpc::Status& refusal);

 private:
  void Precede(v1::TickRequest request);

  std::mutex mutex_;
  uint64_t count_ = 0;
  std::optional<v1::TickRequest> waiting_;
  // False if that is only what was salvaged, for the next tick to inherit.
  bool is_due_ = false;
};

}  // namespace skulk::client
