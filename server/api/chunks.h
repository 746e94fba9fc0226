// Sending and receiving what is too large for one message.
#pragma once

#include <string>
#include <string_view>

#include "skulk/v1/common.pb.h"

namespace skulk {

inline constexpr size_t kChunkBytes = size_t{1} << 20;

// `Message` has a field `chunk`. Returns false if the stream has closed.
template <typename Message, typename Writer>
bool WriteChunks(std::string_view bytes, Writer& writer) {
  do {
    const std::string_view data = bytes.substr(0, kChunkBytes);
    bytes.remove_prefix(data.size());
    Message message;
    message.mutable_chunk()->set_data(data.data(), data.size());
    message.mutable_chunk()->set_last(bytes.empty());
    if (!writer.Write(message)) return false;
  } while (!bytes.empty());
  return true;
}

}  // namespace skulk
