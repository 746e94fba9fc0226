// How a call says who makes it, over gRPC or through the gateway.
#pragma once

#include <absl/status/status.h>

#include <string_view>

#include "core/formats/text.h"

namespace skulk {

// The metadata in which the gateway gives the address of its own client.
inline constexpr const char* kPeerKey = "skulk-peer";

// Of an authorization header. Empty if it has none.
inline std::string_view BearerIn(std::string_view authorization) {
  constexpr std::string_view kScheme = "bearer ";
  if (Lower(authorization.substr(0, kScheme.size())) != kScheme) return {};
  return Trim(authorization.substr(kScheme.size()));
}

inline absl::Status NoToken() {
  return absl::UnauthenticatedError(
      "the server needs a token; send it as \"authorization: Bearer TOKEN\"");
}

inline absl::Status UnknownToken() {
  return absl::UnauthenticatedError("the token is not one in force");
}

}  // namespace skulk
