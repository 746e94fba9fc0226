// SPDX-License-Identifier: Apache-2.0

// What the status that ended a call says about trying again.
#pragma once

#include <grpcpp/support/status.h>

#include <string_view>

namespace skulk::client {

enum class Failure {
  // The connection broke, and the request may be to blame.
  kBroken,
  // The server cannot serve it now, through no fault of the request.
  kNotNow,
  kNoLevel,
  // The same request would fail again.
  kRefused,
};

Failure FailureOf(const grpc::Status& status);

// Whether the message begins with the field, or a part of it.
bool Names(const grpc::Status& status, std::string_view field);

}  // namespace skulk::client
