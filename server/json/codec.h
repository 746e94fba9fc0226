// Protobuf's JSON, to and from the wire format: its own converter is too slow for a tick, and so is
// reflection. Maps must have strings for keys, and Timestamp is the one well-known type.
#pragma once

#include <absl/status/statusor.h>
#include <google/protobuf/message.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace skulk {

// A field that an object leaves out counts as a value too, for it takes as much memory.
inline constexpr int64_t kMaxJsonValues = 10'000'000;
inline constexpr int64_t kMaxJsonMapKeys = 500'000;  // Of all maps together.
inline constexpr int64_t kMaxJsonDepth = 32;

// Takes any of the forms that proto3 allows. An error is INVALID_ARGUMENT, and begins with the
// field, or with the line and column if the text is no JSON.
absl::StatusOr<std::string> JsonToWire(std::string_view text,
                                       const google::protobuf::Descriptor& type);
// Replaces the message, or on an error clears it.
absl::Status ReadJson(std::string_view text, google::protobuf::Message* message);

// On one line of UTF-8, with keys in lowerCamelCase and maps in order. Only absent messages, and
// unset fields that are `optional` or in a oneof, are left out.
void AppendJson(const google::protobuf::Message& message, std::string* text);
// The same for a message as its generated class serialises it, with unknown fields last.
void AppendJson(std::string_view wire, const google::protobuf::Descriptor& type, std::string* text);

}  // namespace skulk
