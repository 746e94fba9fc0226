#include <absl/container/inlined_vector.h>
#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include "server/json/appender.h"
#include "server/json/codec.h"
#include "server/json/scalars.h"
#include "server/json/shape.h"

namespace skulk::json {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;

// A number's bits, or else bytes. It is empty where a field has its default.
struct Value {
  uint64_t bits = 0;
  std::string_view bytes;
};

class WireReader {
 public:
  explicit WireReader(std::string_view wire)
      : wire_(wire),
        stream_(reinterpret_cast<const uint8_t*>(wire.data()), static_cast<int>(wire.size())) {}

  size_t position() const { return stream_.CurrentPosition(); }
  bool is_done() const { return position() == wire_.size(); }
  uint32_t ReadTag() { return is_done() ? 0 : stream_.ReadTagNoLastTag(); }

  Value Read(uint32_t tag) {
    Value value;
    uint32_t small = 0;
    switch (WireFormat::GetTagWireType(tag)) {
      case WireFormat::WIRETYPE_FIXED64:
        stream_.ReadLittleEndian64(&value.bits);
        break;
      case WireFormat::WIRETYPE_FIXED32:
        stream_.ReadLittleEndian32(&small);
        value.bits = small;
        break;
      case WireFormat::WIRETYPE_LENGTH_DELIMITED:
        stream_.ReadVarint32(&small);
        value.bytes = wire_.substr(position(), small);
        stream_.Skip(static_cast<int>(small));
        break;
      default:
        stream_.ReadVarint64(&value.bits);
    }
    return value;
  }

 private:
  std::string_view wire_;
  CodedInputStream stream_;
};

// A message's values by field. That of a list is all its bytes, with their tags unless packed.
struct Contents {
  Contents(std::string_view wire, const Shape& shape) : values(shape.fields.size()) {
    WireReader reader(wire);
    size_t start = 0;
    for (;;) {
      const size_t position = reader.position();
      const uint32_t tag = reader.ReadTag();
      const Field* field = shape.FieldWith(tag);
      if (field == nullptr) return;
      if (!Has(*field)) start = position;
      present |= BitOf(*field);
      Value& value = values[field->index] = reader.Read(tag);
      if (field->is_repeated && !field->is_packed) {
        value.bytes = wire.substr(start, reader.position() - start);
      }
    }
  }

  bool Has(const Field& field) const { return (present & BitOf(field)) != 0; }

  FieldSet present = 0;
  absl::InlinedVector<Value, 16> values;
};

template <typename Visit>
void ForEachItem(const Field& field, std::string_view bytes, Visit visit) {
  if (bytes.empty()) return;
  for (WireReader reader(bytes); !reader.is_done();) {
    visit(reader.Read(field.is_packed ? field.tag : reader.ReadTag()));
  }
}

// Puts the bracket in place of the comma that follows the last item, if there is one.
void Close(char bracket, Appender& text) {
  if (char& last = text[text.size() - 1]; last == ',') {
    last = bracket;
  } else {
    text += bracket;
  }
}

void AppendMessage(std::string_view wire, const Shape& shape, Appender& text);

template <typename Number>
void AppendNumber(Number number, Appender& text) {
  constexpr size_t kMostDigits = 32;
  char* digits = text.Extend(kMostDigits);
  text.EndAt(std::to_chars(digits, digits + kMostDigits, number).ptr);
}

// JavaScript would round a number of 64 bits.
template <typename Integer>
void AppendQuotedNumber(Integer integer, Appender& text) {
  text += '"';
  AppendNumber(integer, text);
  text += '"';
}

template <typename Real>
void AppendReal(Real real, Appender& text) {
  if (std::isfinite(real)) {
    AppendNumber(real, text);
  } else if (std::isnan(real)) {
    text += R"("NaN")";
  } else {
    text += real > 0 ? R"("Infinity")" : R"("-Infinity")";
  }
}

// Of text that needs no escapes.
void AppendQuoted(std::string_view plain, Appender& text) {
  text += '"';
  text += plain;
  text += '"';
}

void AppendEscaped(std::string_view utf8, Appender& text) {
  for (const char byte : utf8) {
    if (byte == '"' || byte == '\\') {
      text += '\\';
      text += byte;
    } else if (byte == '\n') {
      text += "\\n";
    } else if (static_cast<unsigned char>(byte) < 0x20) {
      text += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else {
      text += byte;
    }
  }
}

// A browser would close a WebSocket for one byte that is not UTF-8, so each is replaced.
void AppendString(std::string_view bytes, Appender& text) {
  text += '"';
  while (true) {
    const size_t valid = Utf8PrefixLength(bytes);
    AppendEscaped(bytes.substr(0, valid), text);
    if (valid == bytes.size()) break;
    text += "\uFFFD";
    bytes.remove_prefix(valid + 1);
  }
  text += '"';
}

void AppendEnum(const Field& field, int number, Appender& text) {
  if (const auto* value = field.enum_type->FindValueByNumber(number)) {
    AppendQuoted(value->name(), text);
  } else {
    AppendNumber(number, text);
  }
}

void AppendValue(const Field& field, const Value& value, Appender& text) {
  const auto low_bits = static_cast<uint32_t>(value.bits);
  switch (field.type) {
    case FieldDescriptor::TYPE_DOUBLE:
      AppendReal(std::bit_cast<double>(value.bits), text);
      break;
    case FieldDescriptor::TYPE_FLOAT:
      AppendReal(std::bit_cast<float>(low_bits), text);
      break;
    case FieldDescriptor::TYPE_INT32:
    case FieldDescriptor::TYPE_SFIXED32:
      AppendNumber(static_cast<int32_t>(low_bits), text);
      break;
    case FieldDescriptor::TYPE_SINT32:
      AppendNumber(WireFormat::ZigZagDecode32(low_bits), text);
      break;
    case FieldDescriptor::TYPE_UINT32:
    case FieldDescriptor::TYPE_FIXED32:
      AppendNumber(low_bits, text);
      break;
    case FieldDescriptor::TYPE_INT64:
    case FieldDescriptor::TYPE_SFIXED64:
      AppendQuotedNumber(static_cast<int64_t>(value.bits), text);
      break;
    case FieldDescriptor::TYPE_SINT64:
      AppendQuotedNumber(WireFormat::ZigZagDecode64(value.bits), text);
      break;
    case FieldDescriptor::TYPE_UINT64:
    case FieldDescriptor::TYPE_FIXED64:
      AppendQuotedNumber(value.bits, text);
      break;
    case FieldDescriptor::TYPE_BOOL:
      text += value.bits != 0 ? std::string_view("true") : std::string_view("false");
      break;
    case FieldDescriptor::TYPE_ENUM:
      AppendEnum(field, static_cast<int32_t>(low_bits), text);
      break;
    case FieldDescriptor::TYPE_STRING:
      AppendString(value.bytes, text);
      break;
    case FieldDescriptor::TYPE_BYTES:
      AppendQuoted(absl::Base64Escape({value.bytes.data(), value.bytes.size()}), text);
      break;
    default:
      AppendMessage(value.bytes, *field.shape, text);
  }
}

void AppendList(const Field& field, std::string_view items, Appender& text) {
  text += '[';
  ForEachItem(field, items, [&](const Value& item) {
    AppendValue(field, item, text);
    text += ',';
  });
  Close(']', text);
}

void AppendMap(const Field& field, std::string_view items, Appender& text) {
  using Entry = std::pair<std::string_view, Value>;
  std::vector<Entry> entries;
  ForEachItem(field, items, [&](const Value& item) {
    const Contents entry(item.bytes, *field.shape);
    entries.emplace_back(entry.values[0].bytes, entry.values[1]);
  });
  std::ranges::sort(entries, {}, &Entry::first);
  text += '{';
  for (const auto& [key, value] : entries) {
    AppendString(key, text);
    text += ':';
    AppendValue(field.shape->map_value(), value, text);
    text += ',';
  }
  Close('}', text);
}

void AppendMessage(std::string_view wire, const Shape& shape, Appender& text) {
  if (shape.is_timestamp) {
    AppendQuoted(FormatTimestamp(wire), text);
    return;
  }
  const Contents contents(wire, shape);
  text += '{';
  for (const Field& field : shape.fields) {
    if (field.has_presence && !contents.Has(field)) continue;
    text += field.label;
    const Value& value = contents.values[field.index];
    if (field.is_map) {
      AppendMap(field, value.bytes, text);
    } else if (field.is_repeated) {
      AppendList(field, value.bytes, text);
    } else {
      AppendValue(field, value, text);
    }
    text += ',';
  }
  Close('}', text);
}

}  // namespace
}  // namespace skulk::json

namespace skulk {

void AppendJson(std::string_view wire, const google::protobuf::Descriptor& type,
                std::string* text) {
  json::Appender end(*text);
  json::AppendMessage(wire, json::ShapeOf(type), end);
}

void AppendJson(const google::protobuf::Message& message, std::string* text) {
  AppendJson(message.SerializeAsString(), *message.GetDescriptor(), text);
}

}  // namespace skulk
