#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include "server/json/codec.h"
#include "server/json/scalars.h"

namespace skulk {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

// The end of a string, whose own append is a call for every few bytes.
class Text {
 public:
  explicit Text(std::string& string) : string_(string), size_(string.size()) {}
  ~Text() { string_.erase(string_.begin() + size_, string_.end()); }

  void operator+=(char byte) { *Extend(1) = byte; }
  void operator+=(std::string_view bytes) { std::ranges::copy(bytes, Extend(bytes.size())); }

  char* Extend(size_t bytes) {
    if (size_ + bytes > string_.size()) [[unlikely]] {
      string_.resize(2 * (size_ + bytes));
    }
    return &string_[std::exchange(size_, size_ + bytes)];
  }
  void EndAt(const char* end) { size_ = end - string_.data(); }

  // Puts the bracket in place of the comma that follows the last item, if there is one.
  void Close(char bracket) {
    if (string_[size_ - 1] == ',') --size_;
    *this += bracket;
  }

 private:
  std::string& string_;
  size_t size_;
};

void AppendMessage(const Message& message, const google::protobuf::Descriptor& type, Text& text);

template <typename Number>
void AppendNumber(Number number, Text& text) {
  constexpr size_t kMostDigits = 32;
  char* digits = text.Extend(kMostDigits);
  text.EndAt(std::to_chars(digits, digits + kMostDigits, number).ptr);
}

// JavaScript would round a number of 64 bits.
template <typename Integer>
void AppendQuotedNumber(Integer integer, Text& text) {
  text += '"';
  AppendNumber(integer, text);
  text += '"';
}

template <typename Real>
void AppendReal(Real real, Text& text) {
  if (std::isfinite(real)) {
    AppendNumber(real, text);
  } else if (std::isnan(real)) {
    text += R"("NaN")";
  } else {
    text += real > 0 ? R"("Infinity")" : R"("-Infinity")";
  }
}

// Of text that needs no escapes.
void AppendQuoted(std::string_view plain, Text& text) {
  text += '"';
  text += plain;
  text += '"';
}

void AppendEscaped(std::string_view utf8, Text& text) {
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
void AppendString(std::string_view bytes, Text& text) {
  text += '"';
  while (true) {
    const size_t valid = json::Utf8PrefixLength(bytes);
    AppendEscaped(bytes.substr(0, valid), text);
    if (valid == bytes.size()) break;
    text += "\uFFFD";
    bytes.remove_prefix(valid + 1);
  }
  text += '"';
}

void AppendEnum(const FieldDescriptor& field, int number, Text& text) {
  if (const auto* value = field.enum_type()->FindValueByNumber(number)) {
    AppendQuoted(value->name(), text);
  } else {
    AppendNumber(number, text);
  }
}

class FieldWriter {
 public:
  FieldWriter(const Message& message, const Reflection& reflection, const FieldDescriptor* field)
      : message_(message), reflection_(reflection), field_(field) {}

  void Append(Text& text) const {
    if (!field_->is_repeated()) {
      AppendValue(0, text);
    } else if (field_->is_map()) {
      AppendMap(text);
    } else {
      AppendList(text);
    }
  }

 private:
  template <auto kSingle, auto kRepeated>
  decltype(auto) Get(int index, auto... more) const {
    return field_->is_repeated() ? (reflection_.*kRepeated)(message_, field_, index, more...)
                                 : (reflection_.*kSingle)(message_, field_, more...);
  }

  void AppendValue(int index, Text& text) const {
    using R = Reflection;
    switch (field_->cpp_type()) {
      case FieldDescriptor::CPPTYPE_DOUBLE:
        AppendReal(Get<&R::GetDouble, &R::GetRepeatedDouble>(index), text);
        break;
      case FieldDescriptor::CPPTYPE_FLOAT:
        AppendReal(Get<&R::GetFloat, &R::GetRepeatedFloat>(index), text);
        break;
      case FieldDescriptor::CPPTYPE_INT32:
        AppendNumber(Get<&R::GetInt32, &R::GetRepeatedInt32>(index), text);
        break;
      case FieldDescriptor::CPPTYPE_UINT32:
        AppendNumber(Get<&R::GetUInt32, &R::GetRepeatedUInt32>(index), text);
        break;
      case FieldDescriptor::CPPTYPE_INT64:
        AppendQuotedNumber(Get<&R::GetInt64, &R::GetRepeatedInt64>(index), text);
        break;
      case FieldDescriptor::CPPTYPE_UINT64:
        AppendQuotedNumber(Get<&R::GetUInt64, &R::GetRepeatedUInt64>(index), text);
        break;
      case FieldDescriptor::CPPTYPE_BOOL:
        text += Get<&R::GetBool, &R::GetRepeatedBool>(index) ? "true" : "false";
        break;
      case FieldDescriptor::CPPTYPE_ENUM:
        AppendEnum(*field_, Get<&R::GetEnumValue, &R::GetRepeatedEnumValue>(index), text);
        break;
      case FieldDescriptor::CPPTYPE_STRING:
        AppendStringOrBytes(index, text);
        break;
      case FieldDescriptor::CPPTYPE_MESSAGE:
        AppendMessage(field_->is_repeated()
                          ? reflection_.GetRepeatedMessage(message_, field_, index)
                          : reflection_.GetMessage(message_, field_),
                      *field_->message_type(), text);
        break;
    }
  }

  void AppendStringOrBytes(int index, Text& text) const {
    std::string scratch;
    const std::string& bytes =
        Get<&Reflection::GetStringReference, &Reflection::GetRepeatedStringReference>(index,
                                                                                      &scratch);
    if (field_->type() == FieldDescriptor::TYPE_BYTES) {
      AppendQuoted(absl::Base64Escape(bytes), text);
    } else {
      AppendString(bytes, text);
    }
  }

  void AppendList(Text& text) const {
    text += '[';
    const int size = reflection_.FieldSize(message_, field_);
    for (int i = 0; i < size; ++i) {
      AppendValue(i, text);
      text += ',';
    }
    text.Close(']');
  }

  void AppendMap(Text& text) const {
    using Entry = std::pair<std::string, const Message*>;
    const google::protobuf::Descriptor& type = *field_->message_type();
    std::vector<Entry> entries(reflection_.FieldSize(message_, field_));
    for (int i = 0; i < std::ssize(entries); ++i) {
      const Message& entry = reflection_.GetRepeatedMessage(message_, field_, i);
      entries[i] = {entry.GetReflection()->GetString(entry, type.map_key()), &entry};
    }
    std::ranges::sort(entries, {}, &Entry::first);
    text += '{';
    for (const auto& [key, entry] : entries) {
      AppendString(key, text);
      text += ':';
      FieldWriter(*entry, *entry->GetReflection(), type.map_value()).Append(text);
      text += ',';
    }
    text.Close('}');
  }

  const Message& message_;
  const Reflection& reflection_;
  const FieldDescriptor* field_;
};

void AppendMessage(const Message& message, const google::protobuf::Descriptor& type, Text& text) {
  if (json::IsTimestamp(type)) {
    AppendQuoted(json::FormatTimestamp(message), text);
    return;
  }
  const Reflection& reflection = *message.GetReflection();
  text += '{';
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->has_presence() && !reflection.HasField(message, field)) continue;
    AppendQuoted(field->json_name(), text);
    text += ':';
    FieldWriter(message, reflection, field).Append(text);
    text += ',';
  }
  text.Close('}');
}

}  // namespace

void AppendJson(const Message& message, std::string* text) {
  Text end(*text);
  AppendMessage(message, *message.GetDescriptor(), end);
}

}  // namespace skulk
