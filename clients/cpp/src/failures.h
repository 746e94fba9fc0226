// SPDX-License-Identifier: Apache-2.0

// What the status that ended a call says about trying again.
#pragma once

#include <grpcpp/support/status.h>

#include <string_view>

namespace skulk::client {

enum class Failure {
  // The connection broke, and the request may be to blame.
  kBroken,
  // The server took the tick and said nothing. That may be to blame, or may need time.
  kSilent,
  // The server cannot serve it now, through no fault of the request.
  kNotNow,
  kNoLevel,
  // The same request would fail again.
  kRefused,
};

// Never kSilent, which no status shows.
Failure FailureOf(const grpc::Status& status);

// Whether the same request may succeed later.
bool MayPass(const grpc::Status& status);

// Whether the server ended a stream only for its age, which is no fault.
bool IsShed(const grpc::Status& status);

// Whether the message begins with the field, or a part of it.
bool Names(const grpc::Status& status, std::string_view field);

}  // namespace skulk::client
