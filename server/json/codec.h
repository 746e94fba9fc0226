// Protobuf's JSON, without the detour through the wire format that makes its own too slow for a
// tick. Maps must have strings for keys, and Timestamp is the one well-known type.
#pragma once

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace skulk {

// A field that an object leaves out counts as a value too, for it takes as much memory.
inline constexpr int64_t kMaxJsonValues = 10'000'000;
inline constexpr int64_t kMaxJsonMapKeys = 500'000;  // Of all maps together.
inline constexpr int64_t kMaxJsonDepth = 32;

// Replaces the message with what the text says, in any of the forms that proto3 allows. An error is
// INVALID_ARGUMENT, and begins with the field, or with the line and column if the text is no JSON.
// The message is then partly filled.
absl::Status ReadJson(std::string_view text, google::protobuf::Message* message);

// On one line of UTF-8, with keys in lowerCamelCase and maps in order. Only absent messages, and
// unset fields that are `optional` or in a oneof, are left out.
void AppendJson(const google::protobuf::Message& message, std::string* text);

}  // namespace skulk
