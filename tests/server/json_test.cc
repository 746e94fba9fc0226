#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "core/base/dice.h"
#include "core/base/status.h"
#include "server/json/codec.h"
#include "server/json/scalars.h"
#include "server/json/shape.h"
#include "skulk/v1/analysis.pb.h"
#include "skulk/v1/match.pb.h"
#include "tests/server/random_messages.h"

namespace skulk {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using testing::StartsWith;

constexpr int kSeeds = 30;

std::string Written(const Message& message) {
  std::string text;
  AppendJson(message, &text);
  return text;
}

std::string WrittenByProtobuf(const Message& message, bool other_forms = false) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = !other_forms;
  options.add_whitespace = other_forms;
  options.always_print_enums_as_ints = other_forms;
  options.preserve_proto_field_names = other_forms;
  std::string text;
  EXPECT_TRUE(google::protobuf::util::MessageToJsonString(message, &text, options).ok());
  return text;
}

bool AreEqual(const Message& a, const Message& b) {
  google::protobuf::util::DefaultFieldComparator comparator;
  comparator.set_treat_nan_as_equal(true);
  google::protobuf::util::MessageDifferencer differencer;
  differencer.set_field_comparator(&comparator);
  return differencer.Compare(a, b);
}

// Protobuf gives a float more digits than it needs, so the two are compared as floats.
void RoundFloats(const Descriptor& type, nlohmann::json& object) {
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    if (!object.contains(field.json_name())) continue;
    const Descriptor* inner = field.message_type();
    const FieldDescriptor& item = field.is_map() ? *inner->map_value() : field;
    const auto round = [&item](nlohmann::json& value) {
      if (value.is_object()) RoundFloats(*item.message_type(), value);
      if (value.is_number() && item.type() == FieldDescriptor::TYPE_FLOAT) {
        value = value.get<float>();
      }
    };
    nlohmann::json& value = object[field.json_name()];
    if (field.is_repeated()) {
      for (nlohmann::json& each : value) round(each);
    } else {
      round(value);
    }
  }
}

nlohmann::json ValuesIn(const std::string& text, const Descriptor& type) {
  nlohmann::json values = nlohmann::json::parse(text);
  RoundFloats(type, values);
  return values;
}

template <typename Type>
Type Read(std::string_view text) {
  Type message;
  EXPECT_EQ(ReadJson(text, &message), absl::OkStatus()) << text;
  return message;
}

template <typename Type = v1::TickRequest>
std::string ErrorOf(std::string_view text) {
  Type message;
  const absl::Status status = ReadJson(text, &message);
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << text.substr(0, 200);
  return MessageOf(status);
}

std::string Repeated(std::string_view text, int64_t times) {
  std::string whole;
  for (int64_t i = 0; i < times; ++i) whole += text;
  return whole;
}

TEST(Json, HandlesEveryTypeThatTheApiUses) {
  ASSERT_GT(ApiMessages().size(), 150);
  for (const Descriptor* type : ApiMessages()) {
    EXPECT_LE(type->field_count(), json::kMostFields) << type->name();
    for (int i = 0; i < type->field_count(); ++i) {
      const FieldDescriptor* field = type->field(i);
      SCOPED_TRACE(field->full_name());
      if (field->is_map()) {
        EXPECT_EQ(field->message_type()->map_key()->type(), FieldDescriptor::TYPE_STRING);
        field = field->message_type()->map_value();
      }
      if (const auto* inner = field->message_type()) {
        EXPECT_THAT(inner->full_name(),
                    testing::AnyOf(StartsWith("skulk.v1."), "google.protobuf.Timestamp"));
      }
      if (const auto* inner = field->enum_type()) {
        EXPECT_EQ(inner->file()->package(), "skulk.v1");
      }
    }
  }
}

TEST(Json, WritesTheValuesThatProtobufDoes) {
  for (const Descriptor* type : ApiMessages()) {
    for (int seed = 0; seed < kSeeds; ++seed) {
      const auto message = RandomMessage(*type, seed);
      const std::string text = Written(*message);
      ASSERT_EQ(ValuesIn(text, *type), ValuesIn(WrittenByProtobuf(*message), *type))
          << type->name() << ' ' << seed;
      ASSERT_EQ(text.find('\n'), std::string::npos);
    }
  }
}

TEST(Json, ReadsWhatItAndProtobufWrite) {
  for (const Descriptor* type : ApiMessages()) {
    for (int seed = 0; seed < kSeeds; ++seed) {
      const auto message = RandomMessage(*type, seed);
      const auto read = RandomMessage(*type, seed + 1);
      for (const std::string& text :
           {Written(*message), WrittenByProtobuf(*message), WrittenByProtobuf(*message, true)}) {
        ASSERT_EQ(ReadJson(text, read.get()), absl::OkStatus()) << text;
        ASSERT_TRUE(AreEqual(*read, *message)) << text << '\n' << Written(*read);
      }
    }
  }
}

TEST(Json, IsReadByProtobuf) {
  for (const Descriptor* type : ApiMessages()) {
    for (int seed = 0; seed < kSeeds; ++seed) {
      const auto message = RandomMessage(*type, seed);
      const std::unique_ptr<Message> read(message->New());
      const std::string text = Written(*message);
      const auto status = google::protobuf::util::JsonStringToMessage(text, read.get());
      ASSERT_TRUE(status.ok()) << status << ' ' << text;
      ASSERT_TRUE(AreEqual(*read, *message)) << text << '\n' << Written(*read);
    }
  }
}

TEST(Json, KeepsEveryBitOfADouble) {
  Dice dice(1);
  std::vector<double> numbers = {-0.0, 5e-324, 2.2250738585072011e-308, 1.7976931348623157e308};
  while (numbers.size() < 100'000) numbers.push_back(std::bit_cast<double>(dice.Below(SIZE_MAX)));
  for (const double number : numbers) {
    if (std::isnan(number)) continue;
    v1::Point point;
    point.set_x(number);
    ASSERT_EQ(std::bit_cast<uint64_t>(Read<v1::Point>(Written(point)).x()),
              std::bit_cast<uint64_t>(number));
  }
  // Just past half way between two doubles.
  const std::string zeros(400, '0');
  EXPECT_EQ(Read<v1::Point>(R"({"x":9007199254740993.)" + zeros + "1}").x(), 9007199254740994.0);
}

TEST(Json, AppendsMapsInOrder) {
  v1::ListLevelsRequest request;
  for (const char* key : {"b", "é", "a", "", "B"}) (*request.mutable_labels())[key] = key;
  std::string text = "[1,";
  AppendJson(request, &text);
  EXPECT_EQ(text, R"([1,{"pageSize":0,"pageToken":"",)"
                  R"("labels":{"":"","B":"B","a":"a","b":"b","é":"é"},"idPrefix":""})");
}

TEST(Json, LeavesOutUnknownFields) {
  v1::Npc npc;
  npc.mutable_position()->set_y(2);
  npc.add_forbidden_regions("pit");
  const std::string known = Written(npc);
  for (Message* message : std::initializer_list<Message*>{&npc, npc.mutable_position()}) {
    auto& unknown = *message->GetReflection()->MutableUnknownFields(message);
    unknown.AddVarint(1, 7);  // A known number, but of another type.
    unknown.AddGroup(500)->AddVarint(2, 7);
    unknown.AddLengthDelimited(19'500, "later");
  }
  EXPECT_EQ(Written(npc), known);
}

TEST(Json, WritesOnlyUtf8) {
  v1::GetLevelRequest request;
  request.set_id("caf\xE9 \xC3\xA9\x01\xE2\x82");
  EXPECT_EQ(Written(request), "{\"id\":\"caf\uFFFD é\\u0001\uFFFD\uFFFD\"}");
}

TEST(Json, ReadsNumbersInEveryForm) {
  for (const char* form : {"1500", R"("1500")", "1500.0", "1.5e3", "15E+2", "150000e-2",
                           R"("1.5e3")", "0.0000000000000000000000015e27"}) {
    const auto request = Read<v1::TickRequest>(
        absl::StrReplaceAll(R"({"tick":@,"time":@,"workBudget":@})", {{"@", form}}));
    EXPECT_EQ(request.tick(), 1500);
    EXPECT_EQ(request.time(), 1500);
    EXPECT_EQ(request.work_budget(), 1500);
  }
  EXPECT_EQ(Read<v1::TickRequest>(R"({"tick":1.8446744073709551615e19})").tick(), UINT64_MAX);
  EXPECT_EQ(Read<v1::TickRequest>(R"({"tick":-0.0})").tick(), 0);
  EXPECT_EQ(Read<v1::Grid>(R"({"firstRow":-9223372036854775808.0})").first_row(), INT64_MIN);
  EXPECT_EQ(Read<v1::Point>(R"({"x":1e-999})").x(), 0);
  EXPECT_EQ(Written(Read<v1::ReadMapResponse>(
                R"({"values":["NaN","Infinity","-Infinity",0.1,3.4028235e38,1e-60]})")),
            R"({"firstIndex":0,"values":["NaN","Infinity","-Infinity",0.1,3.4028235e+38,0]})");
}

TEST(Json, RefusesNumbersThatDoNotFit) {
  for (const char* form : {"-1", "1.5", "1e-1", "18446744073709551616", "1e20", "1e300", R"("")",
                           R"(" 1")", R"("1 ")", R"("0x10")", R"("1e")", R"("NaN")", "true"}) {
    EXPECT_THAT(ErrorOf(fmt::format(R"({{"tick":{}}})", form)),
                StartsWith("tick: expected a whole number from 0 to 18446744073709551615, but"));
  }
  for (const char* form : {"2e308", R"("1e999")", R"("inf")", R"("nan")", R"("")", R"("1,5")"}) {
    EXPECT_THAT(ErrorOf(fmt::format(R"({{"time":{}}})", form)),
                StartsWith("time: expected a number, but found "));
  }
  EXPECT_THAT(ErrorOf(R"({"workBudget":4294967296})"), StartsWith("work_budget: expected"));
  EXPECT_THAT(ErrorOf<v1::ReadMapResponse>(R"({"values":[0,1e39]})"), StartsWith("values[1]: "));
}

TEST(Json, ReadsTheOtherFormsThatProto3Allows) {
  EXPECT_EQ(Read<v1::TickRequest>("\xEF\xBB\xBF \r\n{\"level_id\":\"a\"}\n").level_id(), "a");
  EXPECT_EQ(Read<v1::Npc>(R"({"\u0069d":"\ud83d\ude00\u0000\/"})").id(), std::string("😀\0/", 6));
  for (const char* form : {"+/8=", "+/8", "-_8=", "-_8"}) {
    EXPECT_EQ(Read<v1::Chunk>(fmt::format(R"({{"data":"{}"}})", form)).data(), "\xFB\xFF");
  }
  for (const char* form : {R"("STRATEGY_HYBRID")", "6", "6.0", R"("6")"}) {
    EXPECT_EQ(Read<v1::Npc>(fmt::format(R"({{"strategy":{}}})", form)).strategy(),
              v1::STRATEGY_HYBRID);
  }
  EXPECT_EQ(Read<v1::TickRequest>(R"({"tick":null,"nudge":null,"npcs":null,"switches":null,)"
                                  R"("search":null})")
                .ByteSizeLong(),
            0);
  EXPECT_TRUE(Read<v1::TickRequest>(R"({"nudge":0})").has_nudge());
  EXPECT_TRUE(Read<v1::Barrier>(R"({"line":{},"polygon":null})").has_line());
  EXPECT_TRUE(Read<v1::Barrier>(R"({"polygon":null,"line":{}})").has_line());
  const auto time = Read<v1::Level>(R"({"createTime":"1970-01-01T01:00:02.5+01:00"})");
  EXPECT_EQ(time.create_time().seconds(), 2);
  EXPECT_EQ(time.create_time().nanos(), 500'000'000);
}

TEST(Json, NamesTheFieldAtFault) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"npcs":[{},{},{"speed":"fast"}]})",
       R"(npcs[2].speed: expected a number, but found "fast")"},
      {R"({"npcs":[{"position":{"x":1,"z":2}}]})",
       R"(npcs[0].position: unknown key "z"; the keys here are x, y)"},
      {R"({"npcs":[{"stance":"crouching"}]})",
       "npcs[0].stance: expected one of STANCE_UNSPECIFIED, STANCE_STANDING, STANCE_CROUCHING, "
       R"(but found "crouching")"},
      {R"({"npcs":[{},null]})", "npcs[1]: expected an object in { }, but found null"},
      {R"({"npcs":[[]]})", "npcs[0]: expected an object in { }, but found a list"},
      {R"({"npcs":{}})", "npcs: expected a list in [ ], but found an object"},
      {R"({"npcs":[{"forbiddenRegions":["a","\udc00"]}]})",
       R"(npcs[0].forbidden_regions[1]: the text is not UTF-8 after "")"},
      {"{\"matchId\":\"caf\xE9\"}", R"(match_id: the text is not UTF-8 after "caf")"},
      {"{\"tick\":1,\"a\xFF\":1}", R"(a key is not UTF-8 after "a")"},
      {"{\"switches\":{\"a\":true,\"b\xFF\":true}}", R"(switches: a key is not UTF-8 after "b")"},
      {R"({"regions":{"pit":{"polygons":[{"outline":7}]}}})",
       R"(regions["pit"].polygons[0].outline: expected an object in { }, but found 7)"},
      {R"({"switches":{"door":1}})", R"(switches["door"]: expected true or false, but found 1)"},
      {R"({"switches":{"":null}})", R"(switches[""]: expected true or false, but found null)"},
      {R"({"switches":[]})", "switches: expected an object in { }, but found a list"},
      {R"({"switches":{"a":true,"a":true}})", R"(switches["a"]: is given twice; keep one)"},
      {R"({"levelId":"a","npcs":[{}],"level_id":"a"})", "level_id: is given twice; keep one"},
      {R"({"levelId":12})", "level_id: expected text in quotes, but found 12"},
      {R"({"time":{}})", "time: expected a number, but found an object"},
      {R"({"token":"a*b"})", R"(token: expected bytes in base64, but found "a*b")"},
      {"[]", "expected an object in { }, but found a list"},
      {"null", "expected an object in { }, but found null"},
  };
  for (const auto& [text, error] : cases) EXPECT_EQ(ErrorOf(text), error);
  EXPECT_EQ(ErrorOf<v1::LevelDefinition>(R"({"barriers":[{"polygon":{},"line":{}}]})"),
            "barriers[0].line: cannot be given with polygon; keep one");
  for (const char* form : {R"("2030-02-30T00:00:00Z")", R"("0001-01-01T00:00:00+01:00")",
                           R"("2030-01-01T00:00:00Z\u0000")", R"("infinite-future")",
                           R"("2030-01-01T00:00:00")", R"({"seconds":1})", "1"}) {
    EXPECT_THAT(ErrorOf<v1::Level>(fmt::format(R"({{"createTime":{}}})", form)),
                StartsWith("create_time: expected a time such as"));
  }
}

TEST(Json, SaysWhereTextIsNotJson) {
  EXPECT_EQ(ErrorOf(" \n"), "the JSON is empty; a message with no fields is {}");
  EXPECT_EQ(ErrorOf("{\n  \"matchId\": \"é\", \"time\": NaN}"),
            R"(line 2, column 27: not valid JSON: invalid value, at "NaN}")");
  EXPECT_EQ(ErrorOf(R"({"npcs":[{}, ]})"),
            "line 1, column 14: not valid JSON: remove the comma before ]");
  EXPECT_EQ(ErrorOf(R"({"npcs":[{"id":"a)"),
            "line 1, column 18: not valid JSON: it ends early; is it cut short?");
  EXPECT_EQ(ErrorOf("\xFF\xFE{"), "line 1, column 1: not valid JSON: it is not UTF-8");
  for (const std::string& text : std::vector<std::string>{
           "{}{}", std::string("{}\0x", 4), "{tick:1}", "{'tick':1}", R"({"tick":01})",
           R"({"time":1e999})", "{} // comment", "{\"matchId\":\"a\nb\"}", R"({"matchId":"\x"})"}) {
    EXPECT_THAT(ErrorOf(text), StartsWith("line 1, column "));
  }
}

TEST(Json, QuotesLittleOfTheInput) {
  const std::string words = Repeated("é", 10'000);
  for (const char* form : {R"({"x":"@"})", R"({"@":1})", R"({"x":1 @})", "{\"x\":\"@\xFF\"}"}) {
    const std::string error = ErrorOf<v1::Point>(absl::StrReplaceAll(form, {{"@", words}}));
    EXPECT_LT(error.size(), 200);
    EXPECT_EQ(json::Utf8PrefixLength(error), error.size());
  }
  EXPECT_LT(ErrorOf(R"({"tick":0.)" + Repeated("1", 10'000) + "}").size(), 200);
}

TEST(Json, BoundsWhatItAllocates) {
  const auto npcs = [](int64_t count) {
    return R"({"npcs":[{})" + Repeated(",{}", count - 1) + "]}";
  };
  const int64_t most = (kMaxJsonValues - v1::TickRequest::descriptor()->field_count()) /
                       (1 + v1::Npc::descriptor()->field_count());
  EXPECT_LT(Read<v1::TickRequest>(npcs(most)).SpaceUsedLong(), 200 << 20);
  EXPECT_THAT(ErrorOf(npcs((64 << 20) / 3)),
              StartsWith(fmt::format("npcs[{}]: the JSON has more than the limit of", most)));

  std::string switches = R"({"switches":{"":true)";
  for (int i = 0; i < kMaxJsonMapKeys; ++i) switches += fmt::format(R"(,"{}":true)", i);
  EXPECT_THAT(ErrorOf(switches + "}}"), StartsWith("switches: the JSON's maps have more than"));

  // No message of the API holds itself.
  EXPECT_THAT(ErrorOf<google::protobuf::DescriptorProto>(Repeated(R"({"nestedType":[)", 100'000)),
              testing::EndsWith("objects and lists nest more than 32 deep"));
}

}  // namespace
}  // namespace skulk
