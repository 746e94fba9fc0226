// Keeps a web page elsewhere from driving the server through its visitor's browser.
#pragma once

#include <vector>

#include "server/http/messages.h"

namespace skulk::http {

// A page can point a name of its own at this machine, so only these names, localhost and bare
// addresses are answered. "*" is any.
absl::Status CheckHost(const RequestHead& head, const std::vector<std::string>& hosts);

// No origin, the server's own, or one of these. "*" is any.
absl::Status CheckOrigin(const RequestHead& head, const std::vector<std::string>& origins,
                         bool has_tls);

// Of a HOST or HOST:PORT, in lower case.
std::string HostOf(std::string_view authority);

}  // namespace skulk::http
