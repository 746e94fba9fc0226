#include "tests/server/random_messages.h"

#include <google/protobuf/util/time_util.h>

#include <bit>
#include <cmath>
#include <filesystem>
#include <limits>
#include <stdexcept>

#include "core/base/dice.h"

namespace skulk {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

void Collect(const Descriptor* type, std::vector<const Descriptor*>& types) {
  if (type->map_key() == nullptr) types.push_back(type);
  for (int i = 0; i < type->nested_type_count(); ++i) Collect(type->nested_type(i), types);
}

class Maker {
 public:
  explicit Maker(uint64_t seed) : dice_(seed) {}

  void Fill(Message& message) {
    if (auto* time = dynamic_cast<google::protobuf::Timestamp*>(&message)) {
      using google::protobuf::util::TimeUtil;
      time->set_seconds(static_cast<int64_t>(
          dice_.Between(TimeUtil::kTimestampMinSeconds, TimeUtil::kTimestampMaxSeconds)));
      time->set_nanos(OneOf({0, 1, 1000, 1'000'000}) * dice_.Below(1000));
      return;
    }
    const Descriptor& type = *message.GetDescriptor();
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor* field = type.field(i);
      for (size_t left = dice_.Below(field->is_repeated() ? 3 : 2); left > 0; --left) {
        if (field->is_map()) {
          AddEntry(*message.GetReflection()->AddMessage(&message, field), left);
        } else {
          AddValue(message, field);
        }
      }
    }
  }

 private:
  template <typename Value>
  Value OneOf(std::initializer_list<Value> values) {
    return std::data(values)[dice_.Below(values.size())];
  }

  template <typename Integer>
  Integer AnyInteger() {
    using Limits = std::numeric_limits<Integer>;
    return OneOf<Integer>({0, 1, Limits::min(), Limits::max(),
                           static_cast<Integer>(dice_.Below(SIZE_MAX) >> dice_.Below(64))});
  }

  template <typename Real, typename Bits>
  Real AnyReal() {
    using Limits = std::numeric_limits<Real>;
    const auto any = std::bit_cast<Real>(static_cast<Bits>(dice_.Below(SIZE_MAX)));
    const auto usual = static_cast<Real>(dice_.Between(-1000, 1000));
    return OneOf<Real>({0, any, usual, std::round(usual), Limits::max(), Limits::denorm_min(),
                        Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  }

  std::string AnyText() {
    using std::operator""s;
    std::string text;
    for (size_t left = dice_.Below(6); left > 0; --left) {
      text += OneOf({"a"s, "Z"s, " "s, ","s, "\""s, "\\"s, "/"s, "<"s, "\n"s, "\t"s, "\0"s, "\x1F"s,
                     "\x7F"s, "é"s, "\u2028"s, "\uFEFF"s, "語"s, "😀"s});
    }
    return text;
  }

  std::string AnyBytes() {
    std::string bytes(dice_.Below(12), '\0');
    for (char& byte : bytes) byte = static_cast<char>(dice_.Below(256));
    return bytes;
  }

  int AnyOf(const google::protobuf::EnumDescriptor& type) {
    const int known = type.value(dice_.Below(type.value_count()))->number();
    return OneOf({known, known, known, 1000, -1});
  }

  void AddEntry(Message& entry, size_t key_ending) {
    const Descriptor& type = *entry.GetDescriptor();
    entry.GetReflection()->SetString(&entry, type.map_key(),
                                     AnyText() + std::to_string(key_ending));
    AddValue(entry, type.map_value());
  }

  void AddValue(Message& message, const FieldDescriptor* field) {
    using R = Reflection;
    const Reflection& reflection = *message.GetReflection();
    const auto put = [&](auto set, auto add, auto value) {
      (reflection.*(field->is_repeated() ? add : set))(&message, field, std::move(value));
    };
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_DOUBLE:
        put(&R::SetDouble, &R::AddDouble, AnyReal<double, uint64_t>());
        break;
      case FieldDescriptor::CPPTYPE_FLOAT:
        put(&R::SetFloat, &R::AddFloat, AnyReal<float, uint32_t>());
        break;
      case FieldDescriptor::CPPTYPE_INT32:
        put(&R::SetInt32, &R::AddInt32, AnyInteger<int32_t>());
        break;
      case FieldDescriptor::CPPTYPE_UINT32:
        put(&R::SetUInt32, &R::AddUInt32, AnyInteger<uint32_t>());
        break;
      case FieldDescriptor::CPPTYPE_INT64:
        put(&R::SetInt64, &R::AddInt64, AnyInteger<int64_t>());
        break;
      case FieldDescriptor::CPPTYPE_UINT64:
        put(&R::SetUInt64, &R::AddUInt64, AnyInteger<uint64_t>());
        break;
      case FieldDescriptor::CPPTYPE_BOOL:
        put(&R::SetBool, &R::AddBool, OneOf({false, true}));
        break;
      case FieldDescriptor::CPPTYPE_ENUM:
        put(&R::SetEnumValue, &R::AddEnumValue, AnyOf(*field->enum_type()));
        break;
      case FieldDescriptor::CPPTYPE_STRING:
        put(&R::SetString, &R::AddString,
            field->type() == FieldDescriptor::TYPE_BYTES ? AnyBytes() : AnyText());
        break;
      case FieldDescriptor::CPPTYPE_MESSAGE:
        Fill(field->is_repeated() ? *reflection.AddMessage(&message, field)
                                  : *reflection.MutableMessage(&message, field));
        break;
    }
  }

  Dice dice_;
};

}  // namespace

const std::vector<const Descriptor*>& ApiMessages() {
  static const auto all = [] {
    std::vector<const Descriptor*> types;
    for (const auto& entry : std::filesystem::directory_iterator(SKULK_PROTO_FOLDER "/skulk/v1")) {
      const std::string name = "skulk/v1/" + entry.path().filename().string();
      const auto* file = google::protobuf::DescriptorPool::generated_pool()->FindFileByName(name);
      if (file == nullptr) throw std::runtime_error(name + " is not in proto/CMakeLists.txt");
      for (int i = 0; i < file->message_type_count(); ++i) Collect(file->message_type(i), types);
    }
    return types;
  }();
  return all;
}

std::unique_ptr<Message> RandomMessage(const Descriptor& type, uint64_t seed) {
  std::unique_ptr<Message> message(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
  Maker(seed).Fill(*message);
  return message;
}

}  // namespace skulk
