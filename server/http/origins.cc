#include "server/http/origins.h"

#include <arpa/inet.h>

#include <algorithm>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk::http {
namespace {

bool IsAddress(const std::string& host) {
  in6_addr number = {};
  if (host.starts_with('[') && host.ends_with(']')) {
    return inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &number) == 1;
  }
  return inet_pton(AF_INET, host.c_str(), &number) == 1;
}

bool IsAmong(std::string_view name, const std::vector<std::string>& allowed) {
  return std::ranges::any_of(allowed, [&](auto& each) { return each == "*" || each == name; });
}

}  // namespace

std::string HostOf(std::string_view authority) {
  const size_t colon = authority.find_last_not_of("0123456789");
  const bool has_port = colon != std::string_view::npos && authority[colon] == ':';
  return Lower(has_port ? authority.substr(0, colon) : authority);
}

absl::Status CheckHost(const RequestHead& head, const std::vector<std::string>& hosts) {
  const std::string host = HostOf(head["host"]);
  if (host.empty()) return InvalidArgument("Host: the request needs one");
  if (host == "localhost" || IsAddress(host) || IsAmong(host, hosts)) return absl::OkStatus();
  return Error(absl::StatusCode::kPermissionDenied,
               "Host: the server does not answer to {}; add it to --http-hosts", Quoted(host));
}

absl::Status CheckOrigin(const RequestHead& head, const std::vector<std::string>& origins,
                         bool has_tls) {
  if (!head.headers.contains("origin")) return absl::OkStatus();
  const std::string origin = Lower(head["origin"]);
  const std::string own = Lower(head["host"]);
  // A proxy in front may add TLS.
  if (origin == "https://" + own || (!has_tls && origin == "http://" + own)) {
    return absl::OkStatus();
  }
  // Unreal's WebSocket names the host without its port. No page can hide that it is in a browser.
  const std::string host = HostOf(own);
  if (head.is_upgrade && !head["user-agent"].starts_with("Mozilla/") &&
      (origin == host || origin == "http://" + host || origin == "https://" + host)) {
    return absl::OkStatus();
  }
  if (IsAmong(origin, origins)) return absl::OkStatus();
  return Error(absl::StatusCode::kPermissionDenied,
               "Origin: pages of {} may not call the server; add it to --http-origins",
               Quoted(origin));
}

}  // namespace skulk::http
