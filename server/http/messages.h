// Requests and replies, free of Beast's types.
#pragma once

#include <absl/status/status.h>

#include <map>
#include <string>

namespace skulk::http {

using Headers = std::map<std::string, std::string>;

struct RequestHead {
  std::string method;
  std::string path;  // Without the query.
  Headers headers;   // By names in lower case. Repeats are joined by commas.
  bool is_upgrade = false;

  std::string_view operator[](const std::string& name) const;
};

struct Reply {
  int status = 200;
  Headers headers;
  std::string body;
};

Reply JsonReply(std::string json);

// With the status that HTTP has for its code, unless one is given.
Reply ErrorReply(const absl::Status& error, int status = 0);

// The last message of a stream that fails.
std::string ErrorMessage(const absl::Status& error);

}  // namespace skulk::http
