#include <absl/strings/str_replace.h>

#include "server/json/openapi/comments.h"
#include "server/json/openapi/document.h"

namespace skulk::openapi {
namespace {

using google::protobuf::MethodDescriptor;

Json Content(const std::string& media_type, const Json& schema) {
  return {{media_type, {{"schema", schema}}}};
}

// A line or a frame. It cannot be oneOf, for an error fits a reply that requires no key.
Json ReplyOrError(const MethodDescriptor& method) {
  return {{"anyOf", {SchemaCalled(NameOf(*method.output_type())), SchemaCalled("StreamError")}}};
}

Json Reply(const MethodDescriptor& method) {
  if (method.server_streaming()) {
    return {{"description",
             "A message a line. If the call fails after the first, the last line is the error."},
            {"content", Content("application/x-ndjson", ReplyOrError(method))}};
  }
  return {{"description", "The reply."},
          {"content", Content("application/json", SchemaCalled(NameOf(*method.output_type())))}};
}

std::string HowToUseSocket(const MethodDescriptor& method) {
  return "Only over WebSocket. Send each `" + NameOf(*method.input_type()) +
         "` as a frame, and `null` after the last. " +
         (method.server_streaming() ? "Each frame that comes back is one `"
                                    : "The reply is one `") +
         NameOf(*method.output_type()) + "`.";
}

Json PathOf(const MethodDescriptor& method, const std::string& heading) {
  const bool needs_socket = method.client_streaming();
  const Json request = SchemaCalled(NameOf(*method.input_type()));
  Json operation = {{"operationId", method.service()->name() + "_" + method.name()},
                    {"summary", method.name()},
                    {"tags", Json::array({method.service()->name()})}};
  const std::string description =
      Paragraphs({CommentOn(method), heading, needs_socket ? HowToUseSocket(method) : ""});
  if (!description.empty()) operation["description"] = description;
  if (needs_socket) {
    operation["x-websocket"] = {{"request", request}, {"reply", ReplyOrError(method)}};
    operation["responses"]["101"] = {{"description", "The WebSocket is open."}};
  } else {
    operation["requestBody"] = {{"required", true},
                                {"content", Content("application/json", request)}};
    operation["responses"]["200"] = Reply(method);
  }
  operation["responses"]["default"] = {{"$ref", "#/components/responses/Error"}};
  return {{needs_socket ? "get" : "post", operation}};
}

Json Health() {
  return {
      {"get",
       {{"operationId", "CheckHealth"},
        {"summary", "Whether the server takes calls"},
        {"tags", Json::array({"Health"})},
        {"security", Json::array()},
        {"responses",
         {{"200", {{"description", "It does."}}}, {"503", {{"description", "It does not."}}}}}}}};
}

}  // namespace

Json Paths(Files files) {
  Json paths;
  for (const auto* file : files) {
    for (int i = 0; i < file->service_count(); ++i) {
      const auto& service = *file->service(i);
      std::string heading;
      for (int j = 0; j < service.method_count(); ++j) {
        const MethodDescriptor& method = *service.method(j);
        if (const std::string next = HeadingAbove(method); !next.empty()) {
          heading = absl::StrReplaceAll(next, {{"calls below", "calls of this kind"}});
        }
        paths["/" + service.full_name() + "/" + method.name()] = PathOf(method, heading);
      }
    }
  }
  paths["/healthz"] = Health();
  return paths;
}

}  // namespace skulk::openapi
