#include <absl/status/status.h>
#include <absl/strings/str_join.h>

#include <set>
#include <stdexcept>

#include "server/json/openapi/comments.h"
#include "server/json/openapi/document.h"

namespace skulk::openapi {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::EnumDescriptor;
using google::protobuf::FieldDescriptor;

Json Described(Json schema, const std::string& description) {
  if (!description.empty()) schema["description"] = description;
  return schema;
}

// Of one value of the field, even if it is a list.
Json ValueSchema(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return {{"type", "number"}, {"format", "double"}};
    case FieldDescriptor::CPPTYPE_FLOAT:
      // The API's doubles are finite, but the floats of a map's cells need not be.
      return {{"oneOf",
               {{{"type", "number"}, {"format", "float"}},
                {{"type", "string"}, {"enum", {"Infinity", "-Infinity", "NaN"}}}}}};
    case FieldDescriptor::CPPTYPE_INT32:
      return {{"type", "integer"}, {"format", "int32"}};
    case FieldDescriptor::CPPTYPE_UINT32:
      return {{"type", "integer"}, {"format", "int64"}, {"minimum", 0}, {"maximum", UINT32_MAX}};
    case FieldDescriptor::CPPTYPE_INT64:
      return {{"type", "string"}, {"format", "int64"}, {"pattern", "^-?[0-9]+$"}};
    case FieldDescriptor::CPPTYPE_UINT64:
      return {{"type", "string"}, {"format", "uint64"}, {"pattern", "^[0-9]+$"}};
    case FieldDescriptor::CPPTYPE_BOOL:
      return {{"type", "boolean"}};
    case FieldDescriptor::CPPTYPE_ENUM:
      return SchemaCalled(NameOf(*field.enum_type()));
    case FieldDescriptor::CPPTYPE_STRING:
      if (field.type() != FieldDescriptor::TYPE_BYTES) return {{"type", "string"}};
      return {{"type", "string"}, {"format", "byte"}, {"contentEncoding", "base64"}};
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  if (field.message_type()->well_known_type() == Descriptor::WELLKNOWNTYPE_TIMESTAMP) {
    return {{"type", "string"}, {"format", "date-time"}};
  }
  return SchemaCalled(NameOf(*field.message_type()));
}

Json FieldSchema(const FieldDescriptor& field) {
  if (field.is_map()) {
    return {{"type", "object"},
            {"additionalProperties", ValueSchema(*field.message_type()->map_value())}};
  }
  if (field.is_repeated()) return {{"type", "array"}, {"items", ValueSchema(field)}};
  return ValueSchema(field);
}

// The other members of its oneof.
std::vector<std::string> RivalsOf(const FieldDescriptor& field) {
  std::vector<std::string> rivals;
  const auto* oneof = field.real_containing_oneof();
  for (int i = 0; oneof != nullptr && i < oneof->field_count(); ++i) {
    if (oneof->field(i) != &field) rivals.push_back(oneof->field(i)->json_name());
  }
  return rivals;
}

std::string DescriptionOf(const FieldDescriptor& field) {
  const auto* oneof = field.real_containing_oneof();
  const std::string rivals = absl::StrJoin(RivalsOf(field), "` or `");
  return Paragraphs({oneof != nullptr ? CommentOn(*oneof) : "", CommentOn(field),
                     rivals.empty() ? "" : "Never together with `" + rivals + "`."});
}

// Other keys are not forbidden, so that a client made from this can read a later server's replies.
Json MessageSchema(const Descriptor& type, bool only_in_replies) {
  Json schema = Described({{"type", "object"}}, CommentOn(type));
  schema["properties"] = Json::object();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    schema["properties"][field.json_name()] = Described(FieldSchema(field), DescriptionOf(field));
    if (only_in_replies && !field.has_presence()) schema["required"].push_back(field.json_name());
    for (const std::string& rival : RivalsOf(field)) {
      schema["dependentSchemas"][field.json_name()]["properties"][rival] = false;
    }
  }
  return schema;
}

Json EnumSchema(const EnumDescriptor& type) {
  Json schema = {{"type", "string"}};
  std::string meanings;
  for (int i = 0; i < type.value_count(); ++i) {
    const auto& value = *type.value(i);
    schema["enum"].push_back(value.name());
    if (const std::string heading = HeadingAbove(value); !heading.empty()) {
      meanings += "\n" + heading + "\n\n";
    }
    const std::string comment = CommentOn(value);
    meanings += "- `" + value.name() + (comment.empty() ? "`" : "`: ") + comment + "\n";
  }
  meanings.pop_back();
  return Described(schema, Paragraphs({CommentOn(type), meanings}));
}

Json ErrorSchema() {
  Json code = {{"type", "string"}, {"description", "gRPC's status."}};
  for (int number = 1; number <= static_cast<int>(absl::StatusCode::kUnauthenticated); ++number) {
    code["enum"].push_back(absl::StatusCodeToString(static_cast<absl::StatusCode>(number)));
  }
  const Json message = {{"type", "string"},
                        {"description", "It begins with the field at fault, if there is one."}};
  return {{"type", "object"},
          {"properties", {{"code", code}, {"message", message}}},
          {"required", Json::array({"code", "message"})}};
}

Json StreamErrorSchema() {
  return {{"type", "object"},
          {"description", "The last line or frame of a stream that fails."},
          {"properties", {{"error", SchemaCalled("Error")}}},
          {"required", Json::array({"error"})}};
}

class Catalogue {
 public:
  explicit Catalogue(Files files) {
    for (const auto* file : files) {
      for (int i = 0; i < file->service_count(); ++i) {
        const auto& service = *file->service(i);
        for (int j = 0; j < service.method_count(); ++j) {
          Reach(service.method(j)->input_type(), in_requests_);
          Reach(service.method(j)->output_type(), in_replies_);
        }
      }
    }
    for (const auto* file : files) {
      for (int i = 0; i < file->message_type_count(); ++i) AddMessage(*file->message_type(i));
      AddEnumsOf(*file);
    }
    Add("Error", ErrorSchema());
    Add("StreamError", StreamErrorSchema());
  }

  const Json& schemas() const { return schemas_; }

 private:
  static void Reach(const Descriptor* type, std::set<const Descriptor*>& reached) {
    if (type == nullptr || !reached.insert(type).second) return;
    for (int i = 0; i < type->field_count(); ++i) Reach(type->field(i)->message_type(), reached);
  }

  void Add(const std::string& name, Json schema) {
    if (schemas_.contains(name)) throw std::runtime_error("two schemas are called " + name);
    schemas_[name] = std::move(schema);
  }

  void AddEnumsOf(const auto& scope) {
    for (int i = 0; i < scope.enum_type_count(); ++i) {
      Add(NameOf(*scope.enum_type(i)), EnumSchema(*scope.enum_type(i)));
    }
  }

  void AddMessage(const Descriptor& type) {
    if (type.map_key() != nullptr) return;
    const bool only_in_replies = in_replies_.contains(&type) && !in_requests_.contains(&type);
    Add(NameOf(type), MessageSchema(type, only_in_replies));
    for (int i = 0; i < type.nested_type_count(); ++i) AddMessage(*type.nested_type(i));
    AddEnumsOf(type);
  }

  std::set<const Descriptor*> in_requests_;
  std::set<const Descriptor*> in_replies_;
  Json schemas_;
};

}  // namespace

Json Schemas(Files files) { return Catalogue(files).schemas(); }

}  // namespace skulk::openapi
