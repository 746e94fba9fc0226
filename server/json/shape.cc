#include "server/json/shape.h"

#include <map>
#include <mutex>

namespace skulk::json {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using Shapes = std::map<const Descriptor*, Shape>;

const Shape& FindOrAdd(const Descriptor& type, Shapes& shapes);

FieldSet RivalsOf(const FieldDescriptor& field) {
  FieldSet rivals = 0;
  const auto* oneof = field.real_containing_oneof();
  for (int i = 0; oneof != nullptr && i < oneof->field_count(); ++i) {
    if (oneof->field(i) != &field) rivals |= FieldSet{1} << oneof->field(i)->index();
  }
  return rivals;
}

Field FieldOf(const FieldDescriptor& field, Shapes& shapes) {
  const auto wire_type =
      WireFormat::WireTypeForFieldType(static_cast<WireFormat::FieldType>(field.type()));
  const Descriptor* inner = field.message_type();
  return {.descriptor = &field,
          .type = field.type(),
          .index = field.index(),
          .tag = WireFormat::MakeTag(field.number(), wire_type),
          .is_repeated = field.is_repeated(),
          .is_packed = field.is_packed(),
          .is_map = field.is_map(),
          .has_presence = field.has_presence(),
          .rivals = RivalsOf(field),
          .name = field.name(),
          .json_name = field.json_name(),
          .label = '"' + field.json_name() + "\":",
          .shape = inner == nullptr ? nullptr : &FindOrAdd(*inner, shapes),
          .enum_type = field.enum_type()};
}

const Shape& FindOrAdd(const Descriptor& type, Shapes& shapes) {
  const auto [entry, is_new] = shapes.try_emplace(&type);
  Shape& shape = entry->second;
  if (!is_new) return shape;
  shape.is_timestamp = type.well_known_type() == Descriptor::WELLKNOWNTYPE_TIMESTAMP;
  for (int i = 0; i < type.field_count(); ++i) {
    shape.fields.push_back(FieldOf(*type.field(i), shapes));
  }
  for (const Field& field : shape.fields) {
    const uint32_t tag =
        field.is_packed
            ? WireFormat::MakeTag(field.descriptor->number(), WireFormat::WIRETYPE_LENGTH_DELIMITED)
            : field.tag;
    if (tag >= shape.by_tag.size()) shape.by_tag.resize(tag + 1);
    shape.by_tag[tag] = &field;
  }
  return shape;
}

}  // namespace

const Shape& ShapeOf(const Descriptor& type) {
  static std::mutex mutex;
  static auto* const shapes = new Shapes;
  const std::scoped_lock lock(mutex);
  return FindOrAdd(type, *shapes);
}

}  // namespace skulk::json
