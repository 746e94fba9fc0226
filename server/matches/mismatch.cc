#include "server/matches/mismatch.h"

#include <google/protobuf/text_format.h>

#include "core/base/status.h"
#include "server/convert/shapes.h"

namespace skulk {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Some engines write JSON with six decimals.
bool AreClose(double one, double other) {
  return std::abs(one - other) <= 1e-6 + 1e-12 * std::abs(one);
}

Mismatch Unless(bool is_same, const std::string& recorded, const std::string& replayed) {
  if (is_same) return std::nullopt;
  v1::ReplayDifference difference;
  difference.set_recorded(recorded);
  difference.set_replayed(replayed);
  return difference;
}

// One of a message's values. The index is -1 unless the field is repeated.
struct Value {
  bool IsAbsent() const {
    return index < 0 && field->has_presence() && !Fields().HasField(of, field);
  }
  const google::protobuf::Reflection& Fields() const { return *of.GetReflection(); }

  const Message& Inner() const {
    return index < 0 ? Fields().GetMessage(of, field)
                     : Fields().GetRepeatedMessage(of, field, index);
  }

  std::optional<double> Number() const {
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
      return index < 0 ? Fields().GetDouble(of, field)
                       : Fields().GetRepeatedDouble(of, field, index);
    }
    if (field->cpp_type() != FieldDescriptor::CPPTYPE_FLOAT) return std::nullopt;
    return index < 0 ? Fields().GetFloat(of, field) : Fields().GetRepeatedFloat(of, field, index);
  }

  std::optional<Point> Place() const {
    if (field->message_type() != v1::Point::descriptor()) return std::nullopt;
    return FromProto(static_cast<const v1::Point&>(Inner()));
  }

  std::optional<std::string> String() const {
    if (field->cpp_type() != FieldDescriptor::CPPTYPE_STRING) return std::nullopt;
    return index < 0 ? Fields().GetString(of, field) : Fields().GetRepeatedString(of, field, index);
  }

  // For people.
  std::string Text() const {
    if (IsAbsent()) return "none";
    if (const auto place = Place()) return fmt::format("({:.10g}, {:.10g})", place->x, place->y);
    if (const auto number = Number()) return fmt::format("{:.10g}", *number);
    if (const auto string = String()) return Quoted(*string);
    std::string text;
    google::protobuf::TextFormat::PrintFieldValueToString(of, field, index, &text);
    return text;
  }

  const Message& of;
  const FieldDescriptor* field;
  int index;
};

Mismatch Compare(const Value& recorded, const Value& replayed) {
  if (recorded.IsAbsent() != replayed.IsAbsent()) {
    return Unless(false, recorded.Text(), replayed.Text());
  }
  if (const auto place = recorded.Place()) {
    const Point other = replayed.Place().value_or(Point());
    if (AreClose(other.x, place->x) && AreClose(other.y, place->y)) return std::nullopt;
  } else if (const auto number = recorded.Number()) {
    if (AreClose(replayed.Number().value_or(0), *number)) return std::nullopt;
  } else if (recorded.field->message_type() != nullptr) {
    Mismatch inner = FirstMismatch(recorded.Inner(), replayed.Inner());
    if (inner) inner->set_field("." + inner->field());
    return inner;
  }
  const bool is_same = recorded.Text() == replayed.Text() && recorded.String() == replayed.String();
  return Unless(is_same, recorded.Text(), replayed.Text());
}

Mismatch CompareField(const Message& recorded, const Message& replayed,
                      const FieldDescriptor* field) {
  if (!field->is_repeated()) return Compare({recorded, field, -1}, {replayed, field, -1});
  const int before = recorded.GetReflection()->FieldSize(recorded, field);
  const int now = replayed.GetReflection()->FieldSize(replayed, field);
  Mismatch found = Unless(before == now, fmt::format("{} of them", before), std::to_string(now));
  for (int i = 0; !found && i < now; ++i) {
    found = Compare({recorded, field, i}, {replayed, field, i});
    if (found) found->set_field(fmt::format("[{}]{}", i, found->field()));
  }
  return found;
}

}  // namespace

Mismatch FirstMismatch(const Message& recorded, const Message& replayed) {
  if (recorded.SerializeAsString() == replayed.SerializeAsString()) return std::nullopt;
  for (int i = 0; i < recorded.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = recorded.GetDescriptor()->field(i);
    if (Mismatch found = CompareField(recorded, replayed, field)) {
      found->set_field(field->name() + found->field());
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace skulk
