// What the codec needs to know of a message, gathered once, for descriptors are slow to ask.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/wire_format_lite.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skulk::json {

using WireFormat = google::protobuf::internal::WireFormatLite;

// A bit for each field of a message.
using FieldSet = uint64_t;
inline constexpr int kMostFields = 64;

struct Shape;

struct Field {
  const google::protobuf::FieldDescriptor* descriptor;
  google::protobuf::FieldDescriptor::Type type;
  int index;
  uint32_t tag;  // Of one value alone.
  bool is_repeated;
  bool is_packed;
  bool is_map;
  bool has_presence;
  FieldSet rivals;  // In its oneof.
  std::string_view name;
  std::string_view json_name;
  std::string label;  // The key, in quotes and with its colon.
  const Shape* shape;
  const google::protobuf::EnumDescriptor* enum_type;
};

inline FieldSet BitOf(const Field& field) { return FieldSet{1} << field.index; }

struct Shape {
  // Null unless it is the tag that protobuf writes for a field.
  const Field* FieldWith(uint32_t tag) const { return tag < by_tag.size() ? by_tag[tag] : nullptr; }
  const Field& map_key() const { return fields[0]; }
  const Field& map_value() const { return fields[1]; }

  bool is_timestamp = false;
  std::vector<Field> fields;
  std::vector<const Field*> by_tag;
};

// The descriptor must last for ever, as those of generated classes do.
const Shape& ShapeOf(const google::protobuf::Descriptor& type);

}  // namespace skulk::json
