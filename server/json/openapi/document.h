// The parts of the gateway's OpenAPI 3.1 document.
#pragma once

#include <google/protobuf/descriptor.h>

#include <nlohmann/json.hpp>
#include <span>
#include <string>

namespace skulk::openapi {

using Json = nlohmann::ordered_json;
using Files = std::span<const google::protobuf::FileDescriptor* const>;

// Its key among the schemas, such as "Point" or "Findings.Level".
template <typename Type>
std::string NameOf(const Type& type) {
  return type.full_name().substr(type.file()->package().size() + 1);
}

inline Json SchemaCalled(const std::string& name) {
  return {{"$ref", "#/components/schemas/" + name}};
}

// Of each message and enum as AppendJson writes it, and of Error and StreamError.
Json Schemas(Files files);

// Of each RPC, and of the server's health.
Json Paths(Files files);

}  // namespace skulk::openapi
