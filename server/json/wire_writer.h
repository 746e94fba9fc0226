#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/json/appender.h"
#include "server/json/shape.h"

namespace skulk::json {

// Writes protobuf's wire format a field at a time, where a message's length is not known until it
// ends. Lists are not packed.
class WireWriter {
 public:
  explicit WireWriter(std::string& wire) : wire_(wire) {}

  // The bits of a number, as the wire holds them.
  void PutBits(const Field& field, uint64_t bits);
  void PutBytes(const Field& field, std::string_view bytes);

  // Returns what to give to EndMessage.
  size_t BeginMessage(const Field& field);
  void EndMessage(size_t start);

 private:
  void PutVarint(uint64_t number);

  Appender wire_;
};

}  // namespace skulk::json
