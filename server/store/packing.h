// How large values are kept in a store: compressed with zstd, with a checksum.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "core/base/status.h"

namespace skulk {

std::string Pack(std::string_view bytes);
absl::StatusOr<std::string> Unpack(const absl::StatusOr<std::string>& packed);

template <typename Message>
absl::StatusOr<Message> ParseStored(const absl::StatusOr<std::string>& bytes) {
  SKULK_RETURN_IF_ERROR(bytes.status());
  Message message;
  if (!message.ParseFromString(*bytes)) {
    return absl::DataLossError("store: a stored value is damaged; restore a backup");
  }
  return message;
}

}  // namespace skulk
