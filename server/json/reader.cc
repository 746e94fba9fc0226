#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "core/base/status.h"
#include "server/json/codec.h"
#include "server/json/scalars.h"
#include "server/json/wire_writer.h"

namespace skulk::json {
namespace {

using google::protobuf::FieldDescriptor;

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

std::string KeysOf(const Shape& shape) {
  if (shape.fields.empty()) return "there are none here";
  std::string keys = "the keys here are ";
  for (const Field& field : shape.fields) {
    keys.append(field.index == 0 ? "" : ", ").append(field.json_name);
  }
  return keys;
}

// Of one value of the field, even if it is a list.
std::string Expectation(const Field& field) {
  switch (field.descriptor->cpp_type()) {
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
      return "one of " + NamesOf(*field.enum_type);
    case FieldDescriptor::CPPTYPE_STRING:
      return field.type == FieldDescriptor::TYPE_BYTES ? "bytes in base64" : "text in quotes";
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return field.shape->is_timestamp ? R"(a time such as "2030-01-31T09:00:00Z")"
                                   : "an object in { }";
}

// Keys come in the fields' order as a rule, so it looks first at those after the last.
const Field* FindField(const Shape& shape, std::string_view key, const Field* last) {
  for (const Field& field :
       std::span(shape.fields).subspan(last == nullptr ? 0 : last->index + 1)) {
    if (field.json_name == key || field.name == key) return &field;
  }
  return last == nullptr ? nullptr : FindField(shape, key, nullptr);
}

std::optional<int32_t> ParseEnum(const google::protobuf::EnumDescriptor& type,
                                 std::string_view text) {
  for (int i = 0; i < type.value_count(); ++i) {
    if (type.value(i)->name() == text) return type.value(i)->number();
  }
  return ParseInteger<int32_t>(text);
}

template <typename Number, typename Encode = std::identity>
std::optional<uint64_t> Encoded(std::optional<Number> number, Encode encode = {}) {
  if (!number) return std::nullopt;
  return static_cast<uint64_t>(encode(*number));
}

// As the wire holds a number of the field's type.
std::optional<uint64_t> ParseBits(const Field& field, std::string_view text) {
  switch (field.type) {
    case FieldDescriptor::TYPE_DOUBLE:
      return Encoded(ParseReal<double>(text), WireFormat::EncodeDouble);
    case FieldDescriptor::TYPE_FLOAT:
      return Encoded(ParseReal<float>(text), WireFormat::EncodeFloat);
    case FieldDescriptor::TYPE_INT32:
    case FieldDescriptor::TYPE_SFIXED32:
      return Encoded(ParseInteger<int32_t>(text));
    case FieldDescriptor::TYPE_SINT32:
      return Encoded(ParseInteger<int32_t>(text), WireFormat::ZigZagEncode32);
    case FieldDescriptor::TYPE_UINT32:
    case FieldDescriptor::TYPE_FIXED32:
      return Encoded(ParseInteger<uint32_t>(text));
    case FieldDescriptor::TYPE_INT64:
    case FieldDescriptor::TYPE_SFIXED64:
      return Encoded(ParseInteger<int64_t>(text));
    case FieldDescriptor::TYPE_SINT64:
      return Encoded(ParseInteger<int64_t>(text), WireFormat::ZigZagEncode64);
    case FieldDescriptor::TYPE_UINT64:
    case FieldDescriptor::TYPE_FIXED64:
      return ParseInteger<uint64_t>(text);
    case FieldDescriptor::TYPE_ENUM:
      return Encoded(ParseEnum(*field.enum_type, text));
    default:
      return std::nullopt;
  }
}

// Returns whether the token suits the field.
bool PutScalar(const Field& field, const Token& token, WireWriter& wire) {
  const auto [kind, text] = token;
  if (field.type == FieldDescriptor::TYPE_BOOL) {
    wire.PutBits(field, text == "true" ? 1 : 0);
    return kind == Token::kBool;
  }
  if (WireFormat::GetTagWireType(field.tag) != WireFormat::WIRETYPE_LENGTH_DELIMITED) {
    if (kind != Token::kNumber && kind != Token::kString) return false;
    const std::optional<uint64_t> bits = ParseBits(field, text);
    if (bits) wire.PutBits(field, *bits);
    return bits.has_value();
  }
  if (kind != Token::kString) return false;
  if (field.type == FieldDescriptor::TYPE_STRING) {
    wire.PutBytes(field, text);
    return true;
  }
  if (field.shape != nullptr && !field.shape->is_timestamp) return false;
  const auto bytes = field.shape == nullptr ? ParseBase64(text) : ParseTimestamp(text);
  if (bytes) wire.PutBytes(field, *bytes);
  return bytes.has_value();
}

// Writes a message's wire format as RapidJSON calls it. Each call returns whether to go on.
class Transcriber : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Transcriber> {
 public:
  Transcriber(const Shape& root, std::string& wire) : root_(root), wire_(wire) {
    frames_.reserve(8);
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
  bool EndObject(size_t /*size*/) { return Leave(); }
  bool EndArray(size_t /*size*/) { return Leave(); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  const absl::Status& status() const { return status_; }

 private:
  // An object or a list that is open. The texts point into the parser's buffer.
  struct Frame {
    enum Kind { kMessage, kList, kMap };

    Kind kind;
    const Shape* shape;  // Of a message.
    const Field* field;  // Of a message, the one whose value is being read.
    size_t start;        // On the wire, of a message or of a map's latest entry.
    FieldSet given = 0;
    FieldSet not_null = 0;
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
        path.append(path.empty() ? "" : ".").append(frame.field->name);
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
    const size_t valid = Utf8PrefixLength(text);
    return valid == text.size() ||
           Fail("{} is not UTF-8 after {}", what, Quoted(text.substr(0, valid)));
  }

  bool Count(int64_t values) {
    values_ += values;
    return values_ <= kMaxJsonValues ||
           Fail("the JSON has more than the limit of {} values, counting the fields left out",
                kMaxJsonValues);
  }

  bool Enter(Frame::Kind kind, const Shape* shape, const Field* field, size_t start = 0) {
    if (std::ssize(frames_) == kMaxJsonDepth) {
      return Fail("objects and lists nest more than {} deep", kMaxJsonDepth);
    }
    frames_.push_back({kind, shape, field, start});
    return kind != Frame::kMessage || Count(std::ssize(shape->fields));
  }

  bool Leave() {
    const bool is_inner_message = frames_.back().kind == Frame::kMessage && frames_.size() > 1;
    if (is_inner_message) wire_.EndMessage(frames_.back().start);
    frames_.pop_back();
    if (is_inner_message) EndValue();
    return true;
  }

  void EndValue() {
    if (frames_.back().kind == Frame::kMap) wire_.EndMessage(frames_.back().start);
  }

  bool TakeFieldName(std::string_view key) {
    Frame& frame = frames_.back();
    frame.field = FindField(*frame.shape, key, frame.field);
    if (frame.field == nullptr) {
      return CheckUtf8("a key", key) &&
             Fail("unknown key {}; {}", Quoted(key), KeysOf(*frame.shape));
    }
    const FieldSet before = std::exchange(frame.given, frame.given | BitOf(*frame.field));
    return frame.given != before || Fail("is given twice; keep one");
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
    frame.start = wire_.BeginMessage(*frame.field);
    wire_.PutBytes(frame.field->shape->map_key(), key);
    return frame.keys->insert(key).second || Fail("is given twice; keep one");
  }

  bool Take(const Token& token) {
    if (!frames_.empty()) ++frames_.back().count;
    if (token.kind == Token::kString && !CheckUtf8("the text", token.text)) return false;
    if (frames_.empty()) {
      return token.kind == Token::kObject ? Enter(Frame::kMessage, &root_, nullptr)
                                          : Expected("an object in { }", token);
    }
    Frame& frame = frames_.back();
    if (frame.kind == Frame::kMessage) return TakeField(frame, token);
    return Count(1) &&
           TakeValue(frame.kind == Frame::kMap ? frame.field->shape->map_value() : *frame.field,
                     token);
  }

  bool TakeField(Frame& frame, const Token& token) {
    const Field& field = *frame.field;
    if (token.kind == Token::kNull) return true;
    if (field.is_map) {
      return token.kind == Token::kObject ? Enter(Frame::kMap, nullptr, &field)
                                          : Expected("an object in { }", token);
    }
    if (field.is_repeated) {
      return token.kind == Token::kList ? Enter(Frame::kList, nullptr, &field)
                                        : Expected("a list in [ ]", token);
    }
    if (const FieldSet rivals = frame.not_null & field.rivals; rivals != 0) {
      return Fail("cannot be given with {}; keep one",
                  frame.shape->fields[std::countr_zero(rivals)].name);
    }
    frame.not_null |= BitOf(field);
    return TakeValue(field, token);
  }

  bool TakeValue(const Field& field, const Token& token) {
    if (token.kind == Token::kObject && field.shape != nullptr && !field.shape->is_timestamp) {
      return Enter(Frame::kMessage, field.shape, nullptr, wire_.BeginMessage(field));
    }
    if (!PutScalar(field, token, wire_)) return Expected(Expectation(field), token);
    EndValue();
    return true;
  }

  const Shape& root_;
  WireWriter wire_;
  std::vector<Frame> frames_;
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
  rest = rest.substr(0, Utf8PrefixLength(rest));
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

absl::Status Transcribe(std::string_view text, const Shape& shape, std::string& wire) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    return InvalidArgument("the JSON is empty; a message with no fields is {{}}");
  }
  std::string buffer(text);  // The parser undoes escapes in place.
  rapidjson::InsituStringStream stream(buffer.data());
  Transcriber transcriber(shape, wire);
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, transcriber);
  SKULK_RETURN_IF_ERROR(transcriber.status());
  if (result.IsError()) return Malformed(text, result.Offset(), result.Code());
  // It takes a zero byte for the end.
  if (stream.Tell() < text.size()) {
    return Malformed(text, stream.Tell(), rapidjson::kParseErrorDocumentRootNotSingular);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace skulk::json

namespace skulk {

absl::StatusOr<std::string> JsonToWire(std::string_view text,
                                       const google::protobuf::Descriptor& type) {
  std::string wire;
  SKULK_RETURN_IF_ERROR(json::Transcribe(text, json::ShapeOf(type), wire));
  return wire;
}

absl::Status ReadJson(std::string_view text, google::protobuf::Message* message) {
  message->Clear();
  SKULK_ASSIGN_OR_RETURN(const std::string wire, JsonToWire(text, *message->GetDescriptor()));
  return message->MergeFromString(wire) ? absl::OkStatus()
                                        : InvalidArgument("the JSON is too large for a message");
}

}  // namespace skulk
