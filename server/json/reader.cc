#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <set>
#include <vector>

#include "core/base/status.h"
#include "server/json/codec.h"
#include "server/json/scalars.h"

namespace skulk {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

// A value as the parser found it. Of an object or a list, only its opening.
struct Token {
  enum Kind { kNull, kBool, kNumber, kString, kObject, kList };

  Kind kind;
  std::string_view text;
};

std::string Described(const Token& token) {
  constexpr size_t kLongestNumber = 40;
  const bool bare = token.kind != Token::kString && token.text.size() <= kLongestNumber;
  return bare ? std::string(token.text) : Quoted(token.text);
}

template <typename Integer>
std::string RangeOf() {
  return fmt::format("a whole number from {} to {}", std::numeric_limits<Integer>::min(),
                     std::numeric_limits<Integer>::max());
}

std::string NamesOf(const google::protobuf::EnumDescriptor& type) {
  std::string names = type.value(0)->name();
  for (int i = 1; i < type.value_count(); ++i) names += ", " + type.value(i)->name();
  return names;
}

std::string KeysOf(const Descriptor& type) {
  if (type.field_count() == 0) return "there are none here";
  std::string keys = "the keys here are " + type.field(0)->json_name();
  for (int i = 1; i < type.field_count(); ++i) keys += ", " + type.field(i)->json_name();
  return keys;
}

// Of one value of the field, even if it is a list.
std::string Expectation(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return "a number";
    case FieldDescriptor::CPPTYPE_FLOAT:
      return "a number within +/-3.4e38";
    case FieldDescriptor::CPPTYPE_INT32:
      return RangeOf<int32_t>();
    case FieldDescriptor::CPPTYPE_UINT32:
      return RangeOf<uint32_t>();
    case FieldDescriptor::CPPTYPE_INT64:
      return RangeOf<int64_t>();
    case FieldDescriptor::CPPTYPE_UINT64:
      return RangeOf<uint64_t>();
    case FieldDescriptor::CPPTYPE_BOOL:
      return "true or false";
    case FieldDescriptor::CPPTYPE_ENUM:
      return "one of " + NamesOf(*field.enum_type());
    case FieldDescriptor::CPPTYPE_STRING:
      return field.type() == FieldDescriptor::TYPE_BYTES ? "bytes in base64" : "text in quotes";
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return json::IsTimestamp(*field.message_type()) ? R"(a time such as "2030-01-31T09:00:00Z")"
                                                  : "an object in { }";
}

// Keys come in the fields' order as a rule, so it looks first at those after the last.
const FieldDescriptor* FindField(const Descriptor& type, std::string_view key,
                                 const FieldDescriptor* last) {
  for (int i = last == nullptr ? 0 : last->index() + 1; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->json_name() == key || field->name() == key) return field;
  }
  return last == nullptr ? nullptr : FindField(type, key, nullptr);
}

std::optional<int> ParseEnum(const FieldDescriptor& field, std::string_view text) {
  const auto* value = field.enum_type()->FindValueByName(std::string(text));
  return value != nullptr ? value->number() : json::ParseInteger<int32_t>(text);
}

// Where a value goes: into a field, or at the end of it if it is a list.
struct Slot {
  Message& message;
  const Reflection& reflection;
  const FieldDescriptor* field;

  Message& NewMessage() const {
    return field->is_repeated() ? *reflection.AddMessage(&message, field)
                                : *reflection.MutableMessage(&message, field);
  }

  template <auto kSet, auto kAdd, typename Value>
  bool Put(std::optional<Value> value) const {
    if (!value) return false;
    (reflection.*(field->is_repeated() ? kAdd : kSet))(&message, field, *std::move(value));
    return true;
  }

  // Returns whether the token suits the field.
  bool PutScalar(const Token& token) const {
    using R = Reflection;
    const auto [kind, text] = token;
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_BOOL) {
      return kind == Token::kBool && Put<&R::SetBool, &R::AddBool>(std::optional(text == "true"));
    }
    if (kind != Token::kNumber && kind != Token::kString) return false;
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return Put<&R::SetDouble, &R::AddDouble>(json::ParseReal<double>(text));
      case FieldDescriptor::CPPTYPE_FLOAT:
        return Put<&R::SetFloat, &R::AddFloat>(json::ParseReal<float>(text));
      case FieldDescriptor::CPPTYPE_INT32:
        return Put<&R::SetInt32, &R::AddInt32>(json::ParseInteger<int32_t>(text));
      case FieldDescriptor::CPPTYPE_UINT32:
        return Put<&R::SetUInt32, &R::AddUInt32>(json::ParseInteger<uint32_t>(text));
      case FieldDescriptor::CPPTYPE_INT64:
        return Put<&R::SetInt64, &R::AddInt64>(json::ParseInteger<int64_t>(text));
      case FieldDescriptor::CPPTYPE_UINT64:
        return Put<&R::SetUInt64, &R::AddUInt64>(json::ParseInteger<uint64_t>(text));
      case FieldDescriptor::CPPTYPE_ENUM:
        return Put<&R::SetEnumValue, &R::AddEnumValue>(ParseEnum(*field, text));
      case FieldDescriptor::CPPTYPE_STRING:
        return kind == Token::kString &&
               Put<&R::SetString, &R::AddString>(field->type() == FieldDescriptor::TYPE_BYTES
                                                     ? json::ParseBase64(text)
                                                     : std::string(text));
      default:
        return json::IsTimestamp(*field->message_type()) &&
               json::ParseTimestamp(text, NewMessage());
    }
  }
};

// Fills a message as RapidJSON calls it. Each call returns whether to go on.
class Filler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Filler> {
 public:
  explicit Filler(Message& root) : root_(root) {
    frames_.reserve(8);
    given_.reserve(32);
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): RapidJSON's way to override.
  bool Null() { return Take({Token::kNull, "null"}); }
  bool Bool(bool value) { return Take({Token::kBool, value ? "true" : "false"}); }
  bool RawNumber(const char* text, size_t size, bool /*copy*/) {
    return Take({Token::kNumber, {text, size}});
  }
  bool String(const char* text, size_t size, bool /*copy*/) {
    return Take({Token::kString, {text, size}});
  }
  bool Key(const char* text, size_t size, bool /*copy*/) {
    return frames_.back().kind == Frame::kMap ? TakeMapKey({text, size})
                                              : TakeFieldName({text, size});
  }
  bool StartObject() { return Take({Token::kObject, "an object"}); }
  bool StartArray() { return Take({Token::kList, "a list"}); }
  bool EndObject(size_t /*size*/) { return Close(); }
  bool EndArray(size_t /*size*/) { return Close(); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  const absl::Status& status() const { return status_; }

 private:
  // An object or a list that is open. The texts point into the parser's buffer.
  struct Frame {
    enum Kind { kMessage, kList, kMap };

    Kind kind;
    Message* message;  // Of a list or a map, its owner.
    const Descriptor* type;
    const Reflection* reflection;
    const FieldDescriptor* field = nullptr;  // Of a message, the one whose value is being read.
    size_t first_given = 0;
    int64_t count = 0;  // Of the values that have begun.
    std::optional<std::string_view> key;
    std::unique_ptr<std::set<std::string_view>> keys;  // Only a map pays for them.
  };

  // "npcs[2].speed".
  std::string Path() const {
    std::string path;
    for (const Frame& frame : frames_) {
      if (frame.kind == Frame::kList) {
        path += fmt::format("[{}]", frame.count - 1);
      } else if (frame.key) {
        path += fmt::format("[{}]", Quoted(*frame.key));
      } else if (frame.kind == Frame::kMessage && frame.field != nullptr) {
        path += (path.empty() ? "" : ".") + frame.field->name();
      }
    }
    return path;
  }

  template <typename... Args>
  bool Fail(fmt::format_string<Args...> format, Args&&... args) {
    const std::string path = Path();
    status_ = Within(path.empty() ? "" : path + ": ",
                     InvalidArgument(format, std::forward<Args>(args)...));
    return false;
  }

  bool Expected(std::string_view what, const Token& token) {
    return Fail("expected {}, but found {}", what, Described(token));
  }

  // The parser's own check would miss the second half of a surrogate pair that is escaped alone.
  bool CheckUtf8(std::string_view what, std::string_view text) {
    const size_t valid = json::Utf8PrefixLength(text);
    return valid == text.size() ||
           Fail("{} is not UTF-8 after {}", what, Quoted(text.substr(0, valid)));
  }

  bool Count(int64_t values) {
    values_ += values;
    return values_ <= kMaxJsonValues ||
           Fail("the JSON has more than the limit of {} values, counting the fields left out",
                kMaxJsonValues);
  }

  bool Open(Frame::Kind kind, Message& message, const FieldDescriptor* field) {
    if (std::ssize(frames_) == kMaxJsonDepth) {
      return Fail("objects and lists nest more than {} deep", kMaxJsonDepth);
    }
    const Descriptor* type = message.GetDescriptor();
    frames_.push_back({kind, &message, type, message.GetReflection(), field, given_.size()});
    return kind != Frame::kMessage || Count(type->field_count());
  }

  bool Close() {
    given_.resize(frames_.back().first_given);
    frames_.pop_back();
    return true;
  }

  bool TakeFieldName(std::string_view key) {
    Frame& frame = frames_.back();
    const Descriptor& type = *frame.type;
    frame.field = FindField(type, key, frame.field);
    if (frame.field == nullptr) {
      return CheckUtf8("a key", key) && Fail("unknown key {}; {}", Quoted(key), KeysOf(type));
    }
    if (std::count(given_.begin() + frame.first_given, given_.end(), frame.field) > 0) {
      return Fail("is given twice; keep one");
    }
    given_.push_back(frame.field);
    return true;
  }

  bool TakeMapKey(std::string_view key) {
    Frame& frame = frames_.back();
    frame.key.reset();
    if (!CheckUtf8("a key", key)) return false;
    if (++map_keys_ > kMaxJsonMapKeys) {
      return Fail("the JSON's maps have more than the limit of {} keys", kMaxJsonMapKeys);
    }
    frame.key = key;
    if (!frame.keys) frame.keys = std::make_unique<std::set<std::string_view>>();
    return frame.keys->insert(key).second || Fail("is given twice; keep one");
  }

  bool Take(const Token& token) {
    if (!frames_.empty()) ++frames_.back().count;
    if (token.kind == Token::kString && !CheckUtf8("the text", token.text)) return false;
    if (frames_.empty()) {
      return token.kind == Token::kObject ? Open(Frame::kMessage, root_, nullptr)
                                          : Expected("an object in { }", token);
    }
    Frame& frame = frames_.back();
    const Slot slot = {*frame.message, *frame.reflection, frame.field};
    if (frame.kind == Frame::kMessage) return TakeField(slot, token);
    if (!frame.key) return Count(1) && TakeValue(slot, token);
    Message& entry = slot.NewMessage();
    const Descriptor& type = *frame.field->message_type();
    entry.GetReflection()->SetString(&entry, type.map_key(), std::string(*frame.key));
    return Count(1) && TakeValue({entry, *entry.GetReflection(), type.map_value()}, token);
  }

  bool TakeField(const Slot& slot, const Token& token) {
    if (token.kind == Token::kNull) return true;
    if (slot.field->is_map()) {
      return token.kind == Token::kObject ? Open(Frame::kMap, slot.message, slot.field)
                                          : Expected("an object in { }", token);
    }
    if (slot.field->is_repeated()) {
      return token.kind == Token::kList ? Open(Frame::kList, slot.message, slot.field)
                                        : Expected("a list in [ ]", token);
    }
    if (const auto* oneof = slot.field->real_containing_oneof()) {
      if (const auto* other = slot.reflection.GetOneofFieldDescriptor(slot.message, oneof)) {
        return Fail("cannot be given with {}; keep one", other->name());
      }
    }
    return TakeValue(slot, token);
  }

  bool TakeValue(const Slot& slot, const Token& token) {
    if (token.kind == Token::kObject) {
      const Descriptor* type = slot.field->message_type();
      if (type != nullptr && !json::IsTimestamp(*type)) {
        return Open(Frame::kMessage, slot.NewMessage(), nullptr);
      }
    }
    return slot.PutScalar(token) || Expected(Expectation(*slot.field), token);
  }

  Message& root_;
  std::vector<Frame> frames_;
  std::vector<const FieldDescriptor*> given_;  // So far, in each message that is open.
  int64_t values_ = 0;
  int64_t map_keys_ = 0;
  absl::Status status_;
};

std::string ReasonFor(rapidjson::ParseErrorCode code, std::string_view before,
                      std::string_view rest) {
  if (rest.empty()) return "it ends early; is it cut short?";
  const size_t last = before.find_last_not_of(" \t\r\n");
  if (last != std::string_view::npos && before[last] == ',' && (rest[0] == ']' || rest[0] == '}')) {
    return fmt::format("remove the comma before {}", rest[0]);
  }
  std::string reason = rapidjson::GetParseError_En(code);
  reason[0] = absl::ascii_tolower(reason[0]);
  reason.pop_back();
  rest = rest.substr(0, 20);
  rest = rest.substr(0, json::Utf8PrefixLength(rest));
  return rest.empty() ? "it is not UTF-8" : fmt::format("{}, at {}", reason, Quoted(rest));
}

absl::Status Malformed(std::string_view text, size_t offset, rapidjson::ParseErrorCode code) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto begins_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return InvalidArgument("line {}, column {}: not valid JSON: {}",
                         1 + std::ranges::count(before, '\n'),
                         1 + std::ranges::count_if(line, begins_character),
                         ReasonFor(code, before, text.substr(before.size())));
}

}  // namespace

absl::Status ReadJson(std::string_view text, Message* message) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  message->Clear();
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    return InvalidArgument("the JSON is empty; a message with no fields is {{}}");
  }
  std::string buffer(text);  // The parser undoes escapes in place.
  rapidjson::InsituStringStream stream(buffer.data());
  Filler filler(*message);
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, filler);
  SKULK_RETURN_IF_ERROR(filler.status());
  if (result.IsError()) return Malformed(text, result.Offset(), result.Code());
  // It takes a zero byte for the end.
  if (stream.Tell() < text.size()) {
    return Malformed(text, stream.Tell(), rapidjson::kParseErrorDocumentRootNotSingular);
  }
  return absl::OkStatus();
}

}  // namespace skulk
