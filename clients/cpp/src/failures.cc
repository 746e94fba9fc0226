// SPDX-License-Identifier: Apache-2.0

#include "failures.h"

#include <algorithm>
#include <array>
#include <string>

namespace skulk::client {
namespace {

// The code is also that of a request past a limit. The API promises these endings.
bool IsOverload(const grpc::Status& status) {
  constexpr std::array<std::string_view, 4> kEndings = {"again later", "try again", "slow down",
                                                        "Threadpool Exhausted"};
  const std::string message = status.error_message();
  return status.error_code() == grpc::RESOURCE_EXHAUSTED &&
         std::any_of(kEndings.begin(), kEndings.end(), [&](std::string_view ending) {
           return message.size() >= ending.size() &&
                  message.compare(message.size() - ending.size(), ending.size(), ending) == 0;
         });
}

// gRPC itself gives UNAVAILABLE for a broken connection, so only the words tell the server's own.
bool IsOrderly(const grpc::Status& status) {
  const std::string message = status.error_message();
  return IsShed(status) || message.find("the server is stopping") != std::string::npos ||
         message.find("store: ") != std::string::npos;
}

}  // namespace

Failure FailureOf(const grpc::Status& status) {
  switch (status.error_code()) {
    case grpc::UNAVAILABLE:
      return IsOrderly(status) ? Failure::kNotNow : Failure::kBroken;
    case grpc::CANCELLED:
    case grpc::DEADLINE_EXCEEDED:
    case grpc::INTERNAL:
    case grpc::UNKNOWN:
      return Failure::kBroken;
    case grpc::NOT_FOUND:
      return Names(status, "level_id:") ? Failure::kNoLevel : Failure::kRefused;
    default:
      return MayPass(status) ? Failure::kNotNow : Failure::kRefused;
  }
}

bool MayPass(const grpc::Status& status) {
  switch (status.error_code()) {
    case grpc::ABORTED:
    case grpc::CANCELLED:
    case grpc::DEADLINE_EXCEEDED:
    case grpc::UNAVAILABLE:
    case grpc::UNKNOWN:
      return true;
    default:
      return IsOverload(status);
  }
}

bool IsShed(const grpc::Status& status) { return Names(status, "the stream has reached its age"); }

bool Names(const grpc::Status& status, std::string_view field) {
  return status.error_message().compare(0, field.size(), field) == 0;
}

}  // namespace skulk::client
