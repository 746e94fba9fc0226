#include "server/http/messages.h"

#include <nlohmann/json.hpp>

#include "core/base/status.h"

namespace skulk::http {
namespace {

int HttpStatusOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  switch (code) {
    case kInvalidArgument:
    case kFailedPrecondition:
    case kOutOfRange:
      return 400;
    case kUnauthenticated:
      return 401;
    case kPermissionDenied:
      return 403;
    case kNotFound:
      return 404;
    case kAlreadyExists:
    case kAborted:
      return 409;
    case kResourceExhausted:
      return 429;
    case kCancelled:
      return 499;
    case kUnimplemented:
      return 501;
    case kUnavailable:
      return 503;
    case kDeadlineExceeded:
      return 504;
    default:
      return 500;
  }
}

std::string JsonOf(const absl::Status& error) {
  const nlohmann::json json = {{"code", absl::StatusCodeToString(error.code())},
                               {"message", MessageOf(error)}};
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string_view RequestHead::operator[](const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

Reply JsonReply(std::string json) {
  json += '\n';
  return {.headers = {{"Content-Type", "application/json"}}, .body = std::move(json)};
}

Reply ErrorReply(const absl::Status& error, int status) {
  Reply reply = JsonReply(JsonOf(error));
  reply.status = status == 0 ? HttpStatusOf(error.code()) : status;
  if (absl::IsUnauthenticated(error)) reply.headers["WWW-Authenticate"] = "Bearer";
  return reply;
}

std::string ErrorMessage(const absl::Status& error) { return R"({"error":)" + JsonOf(error) + "}"; }

}  // namespace skulk::http
