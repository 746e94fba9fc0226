// SPDX-License-Identifier: Apache-2.0

#include "failures.h"

#include <algorithm>
#include <initializer_list>
#include <string>

namespace skulk::client {
namespace {

bool SaysAny(const grpc::Status& status, std::initializer_list<std::string_view> phrases) {
  const std::string message = status.error_message();
  return std::any_of(phrases.begin(), phrases.end(), [&](std::string_view phrase) {
    return message.find(phrase) != std::string::npos;
  });
}

}  // namespace

Failure FailureOf(const grpc::Status& status) {
  switch (status.error_code()) {
    // gRPC itself gives this code for a broken connection, so only the words tell them apart.
    case grpc::UNAVAILABLE:
      return SaysAny(status, {"the server is stopping", "resume from the token", "store: "})
                 ? Failure::kNotNow
                 : Failure::kBroken;
    // Or else the request is past a limit.
    case grpc::RESOURCE_EXHAUSTED:
      return SaysAny(status, {"again later", "try again", "slow down"}) ? Failure::kNotNow
                                                                        : Failure::kRefused;
    case grpc::ABORTED:
      return Failure::kNotNow;
    case grpc::NOT_FOUND:
      return Names(status, "level_id") ? Failure::kNoLevel : Failure::kRefused;
    case grpc::CANCELLED:
    case grpc::DEADLINE_EXCEEDED:
    case grpc::INTERNAL:
    case grpc::UNKNOWN:
      return Failure::kBroken;
    default:
      return Failure::kRefused;
  }
}

bool Names(const grpc::Status& status, std::string_view field) {
  return status.error_message().compare(0, field.size(), field) == 0;
}

}  // namespace skulk::client
